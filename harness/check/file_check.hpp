// Running implementations on the cases of vector files.
#pragma once

#include <functional>

#include "harness/measure/sweep.hpp"
#include "kat/vector_file.hpp"

namespace pqbench {

struct SuiteReport {
  std::string file;
  std::optional<std::string> scheme{};  ///< Empty if the selection leaves the suite's scheme out.
  size_t cases = 0;
  size_t tested = 0;  ///< Cases that some configuration ran.
  size_t passed = 0;  ///< Of those, the ones that every configuration got right.
  size_t configurations = 0;
  std::vector<std::string> problems{};
};

struct FileReport {
  std::vector<SuiteReport> suites;
  Tally tally;  ///< An outcome for each configuration on each suite.
  bool completed = false;
};

/// Calls `on_progress(done, total, what)` as it goes. Throws UsageError if nothing would be tested.
FileReport check_files(const std::vector<Suite>& suites,
                       std::span<const Configuration> configurations, const Settings& settings,
                       const std::function<void(size_t, size_t, const std::string&)>& on_progress);

}  // namespace pqbench
