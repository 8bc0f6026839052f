#include "runtime/schedule.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <sstream>

#include "base/errors.hpp"

namespace pqbench {
namespace {

bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '-';
}

/// Takes one word of a schedule apart, from left to right.
class WordReader {
 public:
  WordReader(std::string_view word, size_t position, const char* form)
      : rest_(word), position_(position), form_(form) {}

  bool skip(std::string_view prefix) {
    const bool is_there = rest_.starts_with(prefix);
    rest_.remove_prefix(is_there ? prefix.size() : 0);
    return is_there;
  }

  void expect(std::string_view prefix) { require(skip(prefix)); }
  void expect_end() const { require(rest_.empty()); }

  std::string name() {
    std::string taken(rest_.begin(), std::ranges::find_if_not(rest_, is_name_character));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  unsigned number() {
    unsigned value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    require(error == std::errc());
    rest_.remove_prefix(end - rest_.data());
    return value;
  }

  Mapping mapping() {
    constexpr std::array all{Mapping::main,   Mapping::thread, Mapping::warp,
                             Mapping::sliced, Mapping::coarse, Mapping::fine};
    const auto* found =
        std::ranges::find_if(all, [&](Mapping known) { return skip(mapping_name(known)); });
    require(found != all.end());
    return *found;
  }

 private:
  void require(bool holds) const {
    if (!holds) {
      throw UsageError("word " + std::to_string(position_) + " of the schedule is not " + form_);
    }
  }

  std::string_view rest_;
  size_t position_;
  const char* form_;
};

StageSchedule parse_stage(std::string_view word, size_t position) {
  WordReader reader(word, position, "STAGE=KERNEL:GRIDxBLOCK, such as hash-key=thread:512x128");
  StageSchedule stage{reader.name()};
  reader.expect("=");
  stage.mapping = reader.mapping();
  reader.expect(":");
  stage.shape.grid = reader.number();
  reader.expect("x");
  stage.shape.block = reader.number();
  stage.branch = reader.skip("@") ? reader.number() : 0;
  reader.expect_end();
  return stage;
}

void require_fit(bool fits, const std::string& cause) {
  if (!fits) {
    throw UsageError("the schedule does not fit the plan: " + cause);
  }
}

}  // namespace

bool Schedule::has_branches() const { return std::ranges::any_of(stages, &StageSchedule::branch); }

std::string Schedule::text() const {
  std::string text = "slices=" + std::to_string(slices) + (is_staggered ? " staggered" : "") +
                     (is_chained ? " chained" : "");
  for (const auto& [stage, mapping, shape, branch] : stages) {
    text += " " + stage + "=" + mapping_name(mapping) + ":" + std::to_string(shape.grid) + "x" +
            std::to_string(shape.block) + (branch == 0 ? "" : "@" + std::to_string(branch));
  }
  return text;
}

Schedule Schedule::parse(std::string_view text) {
  std::istringstream words{std::string(text)};
  std::string word;
  words >> word;
  WordReader first(word, 1, "slices=N");
  first.expect("slices=");
  Schedule schedule{.slices = first.number()};
  first.expect_end();
  for (size_t position = 2; words >> word; ++position) {
    if (position == 2 && word == "staggered") {
      schedule.is_staggered = true;
    } else if (position == 2 && word == "chained") {
      schedule.is_chained = true;
    } else {
      schedule.stages.push_back(parse_stage(word, position));
    }
  }
  return schedule;
}

std::string schedule_name(const Stage& stage) {
  std::string name = stage.name;
  std::ranges::replace_if(name, std::not_fn(is_name_character), '-');
  return name;
}

void check_block(const Stage& stage, const Kernel& kernel, size_t block) {
  const KernelTraits& traits = kernel.traits;
  if (block == 0 || block % traits.block_multiple != 0 || block > traits.max_block) {
    throw Unsupported("stage " + stage.name + " takes blocks in multiples of " +
                      std::to_string(traits.block_multiple) + " threads, up to " +
                      std::to_string(traits.max_block));
  }
}

void check_schedule(const Plan& plan, const Schedule& schedule) {
  const auto require_count = [](const char* what, size_t given, size_t planned) {
    require_fit(given == planned, "it has " + std::to_string(given) + " " + what + ", not " +
                                      std::to_string(planned));
  };
  require_count("slices", schedule.slices, plan.slice_count());
  require_count("stages", schedule.stages.size(), plan.stages().size());
  require_fit(schedule.slices == 1 || !schedule.has_branches(), "only a lone slice has branches");
  require_fit(schedule.slices == 1 || !schedule.is_chained, "only a lone slice is chained");
  for (size_t i = 0; i < schedule.stages.size(); ++i) {
    const auto& [name, mapping, shape, branch] = schedule.stages[i];
    const Stage& stage = plan.stages()[i];
    require_fit(name == schedule_name(stage), "it has " + name + " in place of " + stage.name);
    const StageKernel* chosen = stage.find(mapping);
    require_fit(chosen != nullptr, name + " has no kernel " + mapping_name(mapping));
    require_fit(branch < Schedule::max_branches, name + " is on a branch past the last");
    require_fit(chosen->kernel.host_call == nullptr || !schedule.is_chained,
                name + " is no kernel, so it cannot be chained");
    if (chosen->kernel.host_call == nullptr) {
      require_fit(shape.grid > 0 && shape.grid <= INT32_MAX, name + " has an impossible grid");
      check_block(stage, chosen->kernel, shape.block);
    }
  }
}

}  // namespace pqbench
