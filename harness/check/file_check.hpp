// Running implementations on the cases of vector files.
#pragma once

#include <functional>

#include "harness/check/suite_report.hpp"
#include "harness/measure/sweep.hpp"

namespace pqbench {

struct FileReport {
  std::vector<SuiteReport> suites;
  /// Each configuration counts once for each suite that can test it.
  size_t configurations = 0;
  size_t configurations_done = 0;
  Tally tally;
  bool completed = false;
};

/// Finds each suite's scheme, among those that are selected, and what its cases can test.
std::vector<SuiteRun> start_suites(const std::vector<Suite>& suites,
                                   std::span<const Implementation* const> selected);

/// Calls `on_progress(done, total, what)` as it goes. Throws UsageError if nothing would be tested.
FileReport check_files(std::vector<SuiteRun>& runs, std::span<const Configuration> configurations,
                       const Settings& settings,
                       const std::function<void(size_t, size_t, const std::string&)>& on_progress);

}  // namespace pqbench
