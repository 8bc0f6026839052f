// Running a list of configurations, each to a row, whatever happens to it.
#pragma once

#include <functional>
#include <span>

#include "harness/measure/bench.hpp"
#include "harness/results/row.hpp"
#include "harness/worker/exit.hpp"

namespace pqbench {

/// Calls `on_row` for each configuration as it finishes. False if interrupted. The rows' limits
/// follow from `peaks`.
bool run_configurations(std::span<const Configuration> configurations, const Settings& settings,
                        Purpose purpose, const std::function<void(const Json& row)>& on_row,
                        const Peaks& peaks = {});

/// Counts outcomes, and gives the exit code that they earn.
class Tally {
 public:
  Tally() = default;
  explicit Tally(const Json& rows);

  void add(const std::string& status) { ++counts_[status]; }
  [[nodiscard]] size_t count(Status status) const;
  [[nodiscard]] Exit exit_code(bool completed) const;

  /// "12 ok, 1 unsupported".
  [[nodiscard]] std::string summary() const;

 private:
  std::map<std::string, size_t> counts_;
};

}  // namespace pqbench
