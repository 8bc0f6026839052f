#include "harness/select/configurations.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/parallel.hpp"

namespace pqbench {
namespace {

using Chosen = std::vector<const Implementation*>;

/// Keeps each protocol's operations, and all of a scheme that has none. Where the axes rule those
/// out, the default yields to its operations that have all the axes given.
void keep_default_ops(Chosen& chosen, const Selection& selection) {
  const auto is_other_op = [](const Implementation* implementation) {
    return !is_default_op(implementation->spec());
  };
  const auto lacks_an_axis = [&](const Implementation* implementation) {
    return std::ranges::any_of(name_axes, [&](const NameAxis& axis) {
      return selection.names.contains(axis.name) && !axis.value(*implementation);
    });
  };
  std::set<std::string> with_default_op;
  for (const Implementation* implementation : chosen) {
    if (!is_other_op(implementation)) {
      with_default_op.insert(implementation->spec().scheme);
    }
  }
  std::erase_if(chosen, [&](const Implementation* implementation) {
    return is_other_op(implementation) &&
           (with_default_op.contains(implementation->spec().scheme) ||
            lacks_an_axis(implementation));
  });
}

/// One origin's scheme, op and method, with the values of whichever other axes `selection` gives.
std::vector<AxisValue> group_of(const Implementation& implementation, const Selection& selection) {
  std::vector<AxisValue> group{implementation.origin.name};
  for (size_t i = 0; i < name_axes.size(); ++i) {
    if (i < first_variant_axis || selection.names.contains(name_axes[i].name)) {
      group.push_back(name_axes[i].value(implementation));
    }
  }
  return group;
}

size_t axes_apart(const Implementation& a, const Implementation& b) {
  return std::ranges::count_if(
      name_axes, [&](const NameAxis& axis) { return axis.value(a) != axis.value(b); });
}

/// A variant that a given axis does not apply to, though it applies to the default, passes that
/// axis's filter. That is no reason to leave the default on an axis that was not given.
bool slips_in(const Implementation& variant, const Implementation& ideal,
              const Selection& selection) {
  bool dodges = false;
  bool strays = false;
  for (const NameAxis& axis : name_axes) {
    if (axis.value(variant) != axis.value(ideal)) {
      const bool is_given = selection.names.contains(axis.name);
      dodges |= is_given && !axis.value(variant);
      strays |= !is_given && axis.value(variant);
    }
  }
  return dodges && strays;
}

/// Keeps, for each combination of the axes given, the variant nearest to its method's default. So a
/// default yields exactly where it would match nothing.
void keep_default_variants(Chosen& chosen, const Selection& selection, Backend backend) {
  std::set<std::string_view> schemes;
  for (const Implementation* implementation : chosen) {
    schemes.insert(implementation->spec().scheme);
  }
  std::map<std::vector<AxisValue>, const Implementation*> defaults;
  for (const Implementation* implementation : select({}, backend, Omitted::everything)) {
    if (!schemes.contains(implementation->spec().scheme)) {
      continue;
    }
    const Implementation*& current = defaults[group_of(*implementation, {})];
    if (current == nullptr ||
        (implementation->variant.is_default && !current->variant.is_default)) {
      current = implementation;
    }
  }
  std::map<std::vector<AxisValue>, const Implementation*> nearest;
  for (const Implementation* implementation : chosen) {
    const Implementation& ideal = *defaults.at(group_of(*implementation, {}));
    const Implementation*& current = nearest[group_of(*implementation, selection)];
    if (current == nullptr || axes_apart(*implementation, ideal) < axes_apart(*current, ideal)) {
      current = implementation;
    }
  }
  std::erase_if(chosen, [&](const Implementation* implementation) {
    return nearest.at(group_of(*implementation, selection)) != implementation ||
           slips_in(*implementation, *defaults.at(group_of(*implementation, {})), selection);
  });
}

size_t default_batch(const Implementation& implementation, Omitted omitted) {
  const Effort& effort = implementation.oracle().effort;
  const Backend backend = implementation.backend;
  if (backend == Backend::emulator || omitted == Omitted::everything) {
    return effort.checking_batch;
  }
  return backend == Backend::cuda ? implementation.spec().full_batch
                                  : effort.cpu_batch * cpu_threads();
}

/// A quarter of the GPU is left for the driver, a display, and what the checks need.
size_t fitting_batch(const Implementation& implementation, size_t batch, size_t gpu_bytes) {
  while (batch > 1 && batch_bytes(implementation, batch) > gpu_bytes / 4 * 3) {
    batch /= 2;
  }
  return batch;
}

/// Every combination of the given values of the parameters that it has.
std::vector<Launch> parameter_choices(const Selection& selection, const LaunchOptions& options) {
  std::vector<Launch> choices{{}};
  for (const auto& [name, declared] : options.parameters) {
    const auto given = selection.parameters.find(name);
    if (given == selection.parameters.end()) {
      continue;
    }
    const std::vector<uint32_t>& values = given->second.empty() ? declared : given->second;
    check_mentions(choices.size() * values.size());
    std::vector<Launch> longer;
    for (const Launch& choice : choices) {
      for (const uint32_t value : values) {
        longer.emplace_back(choice)[name] = value;
      }
    }
    choices = std::move(longer);
  }
  return choices;
}

/// `auto` where the axis was not given, or does not apply.
const std::vector<Amount>& amounts(const Selection& selection, const char* axis, bool applies) {
  static const std::vector<Amount> automatic{Amount{}};
  const auto found = selection.amounts.find(axis);
  return applies && found != selection.amounts.end() ? found->second : automatic;
}

void check_configuration_count(size_t count) {
  if (count > max_configurations) {
    throw UsageError(fmt::format("the selection has over {} configurations", max_configurations));
  }
}

/// A plug-in on the host needs no GPU, so it joins a run on any back end.
Chosen select_for_run(const Selection& selection, Backend backend, Omitted omitted) {
  if (selection.on_cpu || backend == Backend::cpu) {
    return select(selection, Backend::cpu, omitted);
  }
  Chosen chosen = select(selection, backend, omitted);
  std::ranges::copy_if(
      select(selection, Backend::cpu, omitted), std::back_inserter(chosen),
      [](const Implementation* implementation) { return implementation->origin.is_plugin(); });
  std::ranges::sort(chosen);  // They point into one list, so this is its order.
  return chosen;
}

/// Each implementation on each length of message. Omitting that means the usual length, or
/// messages of all kinds.
Chosen on_each_message_length(const Chosen& listed, const Selection& selection, Omitted omitted) {
  Chosen chosen;
  for (const Implementation* implementation : listed) {
    if (selection.message_bytes.empty() || !implementation->takes_messages()) {
      chosen.push_back(omitted == Omitted::defaults ? implementation
                                                    : with_messages(implementation, std::nullopt));
      continue;
    }
    check_configuration_count(chosen.size() + selection.message_bytes.size());
    for (const size_t bytes : selection.message_bytes) {
      chosen.push_back(with_messages(implementation, bytes));
    }
  }
  return chosen;
}

std::string nothing_matches_message(const Request& request, Backend backend) {
  const Backend other = backend == Backend::cpu ? Backend::emulator : Backend::cpu;
  const bool other_has_it =
      std::ranges::any_of(request.selections, [&](const Selection& selection) {
        return !select(selection, other, Omitted::everything).empty();
      });
  return fmt::format("no implementation on the {} back end has this combination of axes; {}",
                     backend_name(backend),
                     other_has_it ? fmt::format("--backend {} has", backend_name(other))
                                  : "`pqbench list` shows what there is");
}

}  // namespace

Overrides Configuration::overrides(const Settings& settings, unsigned sm_count) const {
  // A plug-in knows only one stream, and the reference has no stages to overlap.
  Overrides given{.slices = implementation->has_schedule() ? settings.slices : 1,
                  .path = settings.path};
  if (!grid.is_auto()) {
    given.grid = grid.number * (grid.per_sm ? sm_count : 1);
  }
  if (!block.is_auto()) {
    given.block = block.number;
  }
  return given;
}

bool Configuration::has_overrides(const Settings& settings) const {
  return !grid.is_auto() || !block.is_auto() || !parameters.empty() ||
         (implementation->has_schedule() && (settings.slices || settings.path));
}

Launch Configuration::launch(unsigned sm_count) const {
  Launch given = tuned ? parse_launch(*tuned) : parameters;
  const Overrides shape = overrides({}, sm_count);
  for (const auto& [name, value] : {std::pair{"grid", shape.grid}, {"block", shape.block}}) {
    if (value) {
      given[name] = std::min<size_t>(*value, UINT32_MAX);  // Which is too large too.
    }
  }
  return given;
}

size_t batch_bytes(const Implementation& implementation, size_t batch) {
  return batch * implementation.bytes_moved() +
         Plan(implementation.spec(), implementation.planner, batch).workspace_bytes();
}

bool Configuration::is_sized_by_cores() const {
  return implementation->backend == Backend::cpu &&
         batch == default_batch(*implementation, Omitted::defaults);
}

bool is_default_op(const Spec& spec) {
  static const std::set<std::string> protocols = [] {
    std::set<std::string> schemes;
    for (const Spec& other : all_specs()) {
      if (other.role == Role::protocol) {
        schemes.insert(other.scheme);
      }
    }
    return schemes;
  }();
  return spec.role == Role::protocol || !protocols.contains(spec.scheme);
}

Selector run_selector(Backend backend) {
  return [backend](const Selection& selection, Omitted omitted) {
    return select_for_run(selection, backend, omitted);
  };
}

Chosen select(const Selection& selection, Backend backend, Omitted omitted) {
  Chosen chosen;
  for (const Implementation& implementation : all_implementations()) {
    if (implementation.backend == backend && selection.admits(implementation)) {
      chosen.push_back(&implementation);
    }
  }
  if (omitted == Omitted::defaults) {
    if (!selection.names.contains("op")) {
      keep_default_ops(chosen, selection);
    }
    keep_default_variants(chosen, selection, backend);
  }
  return chosen;
}

std::vector<Configuration> expand(const Request& request, Backend backend, Omitted omitted,
                                  std::optional<size_t> gpu_bytes) {
  std::vector<Configuration> configurations;
  std::set<Configuration> seen;
  size_t mentions = 0;
  const auto add = [&](const Configuration& configuration) {
    if (seen.insert(configuration).second) {
      configurations.push_back(configuration);
    }
    check_configuration_count(configurations.size());
    check_mentions(++mentions);
  };
  std::map<const Implementation*, size_t> fitted;
  const auto auto_batch = [&](const Implementation& implementation) {
    const auto [entry, is_new] =
        fitted.emplace(&implementation, default_batch(implementation, omitted));
    if (is_new && gpu_bytes && implementation.backend == Backend::cuda) {
      entry->second = fitting_batch(implementation, entry->second, *gpu_bytes);
    }
    return entry->second;
  };
  for (const Selection& selection : request.selections) {
    for (const Implementation* implementation :
         on_each_message_length(select_for_run(selection, backend, omitted), selection, omitted)) {
      const size_t suitable = auto_batch(*implementation);
      const auto choices = parameter_choices(selection, implementation->launch_options);
      for (const Amount batch : amounts(selection, "batch", true)) {
        for (const Amount grid : amounts(selection, "grid", implementation->takes_shape())) {
          for (const Amount block : amounts(selection, "block", implementation->takes_shape())) {
            for (const Launch& parameters : choices) {
              add({implementation, batch.is_auto() ? suitable : batch.number, grid, block,
                   parameters});
            }
          }
        }
      }
    }
  }
  if (configurations.empty()) {
    throw UsageError(nothing_matches_message(request, backend));
  }
  return configurations;
}

}  // namespace pqbench
