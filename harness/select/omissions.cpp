#include "harness/select/omissions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace pqbench {
namespace {

using Implementations = std::set<const Implementation*>;
using Filter = std::function<bool(const Implementation&)>;

/// A config file may name thousands of values, and each cause takes a search.
constexpr size_t values_explained = 10;
constexpr size_t alternatives_shown = 4;

/// A selection, and what came of it.
struct Outcome {
  const Selection* selection;
  std::vector<const Implementation*> used;
};
using Outcomes = std::vector<const Outcome*>;

/// The flags that would have to change for an implementation to be selected, with its values.
using Needs = std::map<std::string, std::string>;

bool uses(const Outcomes& outcomes, const Filter& filter) {
  return std::ranges::any_of(outcomes, [&](const Outcome* outcome) {
    return std::ranges::any_of(outcome->used, [&](const auto* one) { return filter(*one); });
  });
}

/// "a, b or c".
std::string alternatives(std::vector<std::string> values) {
  if (values.size() > alternatives_shown) {
    const size_t others = values.size() - (alternatives_shown - 1);
    values.resize(alternatives_shown);
    values.back() = fmt::format("{} others", others);
  }
  const std::string last = std::move(values.back());
  values.pop_back();
  return values.empty() ? last : fmt::format("{} or {}", fmt::join(values, ", "), last);
}

class Inquiry {
 public:
  Inquiry(const Request& request, const Chooser& chooser) : request_(request), chooser_(chooser) {
    for (const Selection& selection : request.selections) {
      std::vector<const Implementation*> used = chooser.select(selection, chooser.omitted);
      std::erase_if(used, [&](const Implementation* one) { return !chooser.has_cases(*one); });
      outcomes_.push_back({&selection, std::move(used)});
      if (!on_backend_.contains(selection.on_cpu)) {
        Selection everything;
        everything.on_cpu = selection.on_cpu;
        const auto all = chooser.select(everything, Omitted::everything);
        on_backend_[selection.on_cpu] = {all.begin(), all.end()};
      }
    }
    for (const Outcome& outcome : outcomes_) {
      all_.push_back(&outcome);
    }
  }

  std::vector<std::string> findings() && {
    check_plugins();
    if (uses(all_, [](const Implementation&) { return true; })) {
      check_values();
      check_settings();
      check_sweeps();
    }
    return std::move(findings_);
  }

 private:
  [[nodiscard]] Needs needs_of(const Implementation& candidate, const Selection& selection) const {
    Needs needs;
    for (const NameAxis* axis : selection.axes_against(candidate)) {
      needs[axis->name] = *axis->value(candidate);
    }
    if (!on_backend_.at(selection.on_cpu).contains(&candidate)) {
      needs["backend"] = backend_name(candidate.backend);
    }
    if (chooser_.omitted == Omitted::defaults && !selection.names.contains("op") &&
        !is_default_op(candidate.spec())) {
      needs["op"] = candidate.spec().op;
    }
    return needs;
  }

  /// From the candidates that come nearest to being selected.
  [[nodiscard]] std::string cause(const Outcomes& outcomes, const Filter& is_candidate) const {
    std::vector<Needs> nearest;
    bool lacks_cases = false;
    for (const Implementation& candidate : all_implementations()) {
      for (size_t i = 0; i < outcomes.size() && is_candidate(candidate); ++i) {
        Needs needs = needs_of(candidate, *outcomes[i]->selection);
        lacks_cases |= needs.empty() && !chooser_.has_cases(candidate);
        if (nearest.empty() || needs.size() < nearest.front().size()) {
          nearest = {std::move(needs)};
        } else if (needs.size() == nearest.front().size() &&
                   std::ranges::count(nearest, needs) == 0) {
          nearest.push_back(std::move(needs));
        }
      }
    }
    if (nearest.front().empty()) {
      return lacks_cases ? "these files have no case for it"
                         : "it is no default variant; `pqbench list` shows the axes to name";
    }
    // Only one flag gets alternatives, so that each combination that is offered exists.
    Needs others = nearest.front();
    const std::string varied = std::prev(others.end())->first;
    others.erase(varied);
    std::vector<std::string> values;
    for (Needs& needs : nearest) {
      if (auto entry = needs.extract(varied); entry && needs == others) {
        values.push_back(std::move(entry.mapped()));
      }
    }
    std::string text = "it needs ";
    for (const auto& [flag, value] : others) {
      text += fmt::format("--{} {} and ", flag, value);
    }
    return fmt::format("{}--{} {}", text, varied, alternatives(std::move(values)));
  }

  void check_plugins() {
    std::set<std::string> names;
    for (const Implementation& implementation : all_implementations()) {
      if (implementation.origin.is_plugin()) {
        names.insert(implementation.origin.name);
      }
    }
    for (const std::string& name : names) {
      const auto is_its = [&](const Implementation& one) { return one.origin.name == name; };
      const auto is_on_gpu = [&](const Implementation& one) {
        return is_its(one) && one.backend == Backend::cuda;
      };
      if (!uses(all_, is_its)) {
        findings_.push_back(
            fmt::format("the plug-in {} is left out: {}", name, cause(all_, is_its)));
      } else if (!uses(all_, is_on_gpu) && needs_only_a_backend(is_on_gpu)) {
        findings_.push_back(fmt::format(
            "the plug-in {} has GPU code that is left out: it needs --backend cuda", name));
      }
    }
  }

  [[nodiscard]] bool needs_only_a_backend(const Filter& is_candidate) const {
    return std::ranges::any_of(all_implementations(), [&](const Implementation& one) {
      return is_candidate(one) && std::ranges::any_of(outcomes_, [&](const Outcome& outcome) {
               const Needs needs = needs_of(one, *outcome.selection);
               return needs.size() == 1 && needs.contains("backend");
             });
    });
  }

  /// A value that several sweeps inherit needs to take effect in only one of them.
  void check_values() {
    std::vector<const Mention*> in_order;
    std::map<const Mention*, Outcomes> holders;
    for (const Outcome& outcome : outcomes_) {
      for (const auto& [axis, mention] : outcome.selection->mentions) {
        Outcomes& outcomes = holders[mention.get()];
        if (outcomes.empty()) {
          in_order.push_back(mention.get());
        }
        outcomes.push_back(&outcome);
      }
    }
    size_t idle = 0;
    for (const Mention* mention : in_order) {
      const Outcomes& outcomes = holders[mention];
      if (mention->shapes_launch && !uses(outcomes, &Implementation::takes_shape) &&
          ++idle <= values_explained) {
        add_unscheduled(mention->label);
      }
      if (mention->sizes_messages && !uses(outcomes, &Implementation::takes_messages) &&
          ++idle <= values_explained) {
        findings_.push_back(
            mention->label +
            " has no effect: it applies to sign and verify, and neither is selected");
      }
      for (const std::string& name : mention->parameters) {
        const auto has_it = [&](const Implementation& one) {
          return one.launch_options.find(name) != nullptr;
        };
        if (!uses(outcomes, has_it) && ++idle <= values_explained) {
          findings_.push_back(fmt::format("{} {} has no effect: nothing that is selected has it",
                                          mention->label, name));
        }
      }
      for (const Mention::Value& value : mention->values) {
        const auto has_it = [&](const Implementation& one) {
          const AxisValue own = mention->axis->value(one);
          return own && value.matches.contains(*own);
        };
        if (!uses(outcomes, has_it) && ++idle <= values_explained) {
          findings_.push_back(fmt::format("{} {:.60} selects nothing: {}", mention->label,
                                          value.typed, cause(outcomes, has_it)));
        }
      }
    }
    if (idle > values_explained) {
      findings_.push_back(fmt::format("and {} more select nothing", idle - values_explained));
    }
  }

  void check_settings() {
    if (!uses(all_, &Implementation::has_schedule)) {
      if (request_.settings.slices.value_or(1) > 1) {
        add_unscheduled("--slices");
      }
      if (request_.settings.path) {
        add_unscheduled("--path");
      }
    }
  }

  void add_unscheduled(const std::string& label) {
    findings_.push_back(
        label + " has no effect: it applies to pqbench's own kernels, and none is selected");
  }

  void check_sweeps() {
    const auto empty =
        std::ranges::count_if(outcomes_, [](const Outcome& one) { return one.used.empty(); });
    if (empty > 0) {
      findings_.push_back(fmt::format(
          "{} of the config's {} sweeps select{} nothing with these flags on this back end", empty,
          outcomes_.size(), empty == 1 ? "s" : ""));
    }
  }

  const Request& request_;
  const Chooser& chooser_;
  std::vector<Outcome> outcomes_;
  Outcomes all_;
  std::map<bool, Implementations> on_backend_;  ///< By a selection's `on_cpu`.
  std::vector<std::string> findings_;
};

}  // namespace

std::vector<std::string> find_omissions(const Request& request, const Chooser& chooser) {
  return Inquiry(request, chooser).findings();
}

}  // namespace pqbench
