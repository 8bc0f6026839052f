#include "library/choice.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/names.hpp"
#include "runtime/rules.hpp"

namespace pqbench::library {
namespace {

/// The first of these that a family has is its fastest in results/h100-headline.json. The last two
/// need no tensor cores. Any other method follows these.
constexpr std::array<std::string_view, 4> fastest_first{"3-phase", "tensor", "butterfly", "dp2a"};

std::string method_of(const CatalogueEntry& entry) { return entry.variant.method.value_or(""); }

/// Tiles of 32-bit values take three times the tensor work, and then lose to butterflies.
auto rank_of(const CatalogueEntry* entry) {
  const std::string method = method_of(*entry);
  const bool is_wide = method == "3-phase" && entry->variant.precision == "int32";
  return std::pair(is_wide ? fastest_first.end() : std::ranges::find(fastest_first, method),
                   method);
}

std::vector<const CatalogueEntry*> candidates(const Wanted& wanted, Backend backend) {
  std::vector<const CatalogueEntry*> entries;
  for (const CatalogueEntry& entry : catalogue()) {
    if (entry.spec == &wanted.spec && entry.backend == backend && entry.variant.is_default) {
      entries.push_back(&entry);
    }
  }
  const std::string operation = wanted.spec.scheme + " " + wanted.spec.op;
  if (entries.empty()) {
    throw Unsupported("this build has no kernels for " + operation);
  }
  std::ranges::sort(entries, {}, rank_of);
  if (wanted.method == nullptr) {
    return entries;
  }
  std::vector<std::string> known;
  for (const CatalogueEntry* entry : entries) {
    if (known.emplace_back(method_of(*entry)) == wanted.method) {
      return {entry};
    }
  }
  throw UsageError(operation + ": " + unknown_name_message("method", wanted.method, known));
}

bool is_for(const TunedSchedule& tuned, const CatalogueEntry& entry, const Wanted& wanted) {
  const auto value_of = [&](const VariantAxis& axis) {
    return (entry.variant.*axis.value).value_or("");
  };
  return tuned.batch == wanted.batch && tuned.scheme == wanted.spec.scheme &&
         tuned.op == wanted.spec.op && tuned.keys == wanted.spec.keys.value_or("") &&
         tuned.scope == (wanted.has_copies ? "host" : "device") &&
         std::ranges::equal(tuned.variant, variant_axes, {}, {}, value_of);
}

std::optional<Choice> by_tuning(const CatalogueEntry& entry, const Wanted& wanted, Device& device) {
  for (const TunedSchedule& tuned : tuned_schedules()) {
    if (is_for(tuned, entry, wanted) && tuned.gpu == device.name() &&
        tuned.sm_count == device.executor().properties().sm_count) {
      try {
        const Schedule schedule = Schedule::parse(tuned.schedule);
        Plan plan(wanted.spec, entry.planner, wanted.batch, {schedule.slices});
        device.executor().prepare(plan, schedule);
        return Choice{method_of(entry), std::move(plan), schedule};
      } catch (const std::runtime_error&) {
        break;  // The kernels have changed since it was tuned. A sweep leaves it out too.
      }
    }
  }
  return std::nullopt;
}

Choice by_rules(const CatalogueEntry& entry, const Wanted& wanted, Device& device) {
  Executor& executor = device.executor();
  Overrides overrides;
  if (device.backend() == Backend::emulator) {
    overrides.path = Path::throughput;  // It is slowest at what a warp does together.
  }
  Plan plan(wanted.spec, entry.planner, wanted.batch,
            {choose_slices(wanted.spec, wanted.batch, wanted.has_copies, executor.properties())});
  const Schedule schedule = choose_schedule(plan, executor, overrides);
  executor.prepare(plan, schedule);
  return {method_of(entry), std::move(plan), schedule};
}

}  // namespace

const std::vector<const char*>& scheme_names() {
  static const std::vector<const char*> names = [] {
    std::vector<const char*> found;
    for (const Spec& spec : all_specs()) {
      if (spec.role == Role::protocol && spec.op == "keygen") {
        found.push_back(spec.scheme.c_str());
      }
    }
    return found;
  }();
  return names;
}

const Spec& find_spec(std::string_view scheme, std::string_view op, bool has_one_key) {
  std::vector<std::string> ops;
  for (const Spec& spec : all_specs()) {
    if (spec.role != Role::protocol || spec.scheme != scheme) {
      continue;
    }
    if (spec.op == op && spec.shares_key() == has_one_key) {
      return spec;
    }
    if (spec.op == op && !spec.keys) {
      throw UsageError(spec.op + " takes no key, so it cannot have one key for the batch");
    }
    if (!spec.shares_key()) {
      ops.push_back(spec.op);
    }
  }
  throw UsageError(
      ops.empty()
          ? unknown_name_message("scheme", scheme, {scheme_names().begin(), scheme_names().end()})
          : std::string(scheme) + ": " + unknown_name_message("op", op, ops));
}

Choice choose(const Wanted& wanted, Device& device) {
  std::string reasons;
  for (const CatalogueEntry* entry : candidates(wanted, device.backend())) {
    try {
      std::optional<Choice> tuned = by_tuning(*entry, wanted, device);
      return tuned ? std::move(*tuned) : by_rules(*entry, wanted, device);
    } catch (const Unsupported& error) {
      reasons += (reasons.empty() ? "" : "; ") + method_of(*entry) + ": " + error.what();
    }
  }
  throw Unsupported(reasons);
}

}  // namespace pqbench::library
