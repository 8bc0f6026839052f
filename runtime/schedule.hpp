// How a plan is laid over a device. A schedule is a plain value, which does not know who chose it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan.hpp"

namespace pqbench {

struct StageSchedule {
  std::string stage;  ///< Its `schedule_name`.
  Mapping mapping = Mapping::main;
  Shape shape{};  ///< For one slice. A host call has none.
  /// Stages on different branches run at once where the plan allows. A branch yields to those with
  /// lower numbers. Slices fill each other's gaps, so only a lone slice has branches.
  unsigned branch = 0;

  bool operator==(const StageSchedule&) const = default;
};

struct Schedule {
  static constexpr unsigned max_branches = 4;

  size_t slices = 1;
  /// Each slice yields to those before it, so that they fall out of step, and one's wait for memory
  /// meets another's hashing.
  bool is_staggered = false;
  /// For a lone slice: each kernel is launched while the one before it in its stream still runs. A
  /// device that cannot do that keeps them in order.
  bool is_chained = false;
  std::vector<StageSchedule> stages{};

  [[nodiscard]] bool has_branches() const;

  /// "slices=1 sample-matrix=warp:9x32@1 hash-key=warp:1x32 encrypt=main:1x128".
  [[nodiscard]] std::string text() const;

  /// Reads that back. Throws UsageError.
  static Schedule parse(std::string_view text);

  bool operator==(const Schedule&) const = default;
};

/// A stage's name as one word: a hyphen stands for all but letters and digits.
std::string schedule_name(const Stage& stage);

/// Throws Unsupported unless the stage's kernel takes blocks of this size.
void check_block(const Stage& stage, const Kernel& kernel, size_t block);

/// Throws UsageError if the schedule is for another plan, or Unsupported as `check_block` does.
void check_schedule(const Plan& plan, const Schedule& schedule);

}  // namespace pqbench
