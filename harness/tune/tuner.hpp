// Tuning a selection: its goals, searched in a worker, each in its share of the time.
#pragma once

#include <chrono>
#include <functional>

#include "base/json.hpp"
#include "harness/tune/search.hpp"

namespace pqbench {

/// One for each workload, batch and origin of the sweep that has any choice. Throws UsageError if
/// the request fixes what is to be searched.
std::vector<Goal> find_goals(const Request& request, Backend backend,
                             std::optional<size_t> gpu_bytes);

/// Where a goal's search stands.
struct Standing {
  size_t candidates_tried = 0;
  std::optional<Timed> baseline{};
  std::optional<Timed> winner{};
  bool is_done = false;
  bool ran_out_of_time = false;
  std::vector<std::string> wrong{};          ///< Each wrong candidate, with the reason.
  std::optional<std::string> unsupported{};  ///< Why the last that could not run could not.
  std::optional<std::string> failure{};      ///< A crash or a hang, which ends the search.
};

struct Tuning {
  std::vector<Goal> goals;
  Settings settings;
  std::chrono::steady_clock::time_point deadline;
  const Generation* start = nullptr;  ///< Whose rules to start from, in place of the device's.
};

/// `standings` has one for each goal, and `on_step` is called when one has changed. False if
/// interrupted.
bool run_tuning(const Tuning& tuning, std::vector<Standing>& standings,
                const std::function<void(size_t goal)>& on_step);

}  // namespace pqbench
