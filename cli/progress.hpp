// Progress and notices, on standard error.
#pragma once

#include <chrono>
#include <string_view>

#include "cli/terminal.hpp"
#include "harness/results/machine.hpp"
#include "harness/select/omissions.hpp"

namespace pqbench::cli {

/// A bar with the time left on a terminal; a plain line for each step elsewhere.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(size_t done, size_t total, std::string_view latest) const;

 private:
  bool on_terminal_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// A notice for each plug-in and value that selects nothing.
void announce_omissions(const Request& request, const Chooser& chooser);

/// `expand` with a sweep's defaults, after those notices.
std::vector<Configuration> announce_selection(const Request& request, Backend backend,
                                              std::optional<size_t> gpu_bytes);

/// `apply_tuning`, with its notices.
void announce_tuning(std::vector<Configuration>& configurations, const Settings& settings,
                     const Machine& machine);

/// find_machine, with a notice if it fell back to the CPU.
Machine announce_machine(const Settings& settings, Survey survey = Survey::brief);

/// Says so if a given `--grid` keeps in one piece a batch that would otherwise be sliced.
void announce_unsliced_grids(const std::vector<Configuration>& configurations,
                             const Settings& settings, const Machine& machine);

}  // namespace pqbench::cli
