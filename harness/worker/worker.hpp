// Running tasks in a child process. A CUDA fault poisons its process and a hang blocks it, so the
// parent never touches a device, and replaces the worker when either happens.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/json.hpp"

namespace pqbench {

struct Tasks {
  size_t count;
  /// Runs in the worker. What it captures is the worker's own copy, and is lost with it.
  std::function<Json(size_t)> run;
  /// One of these two is called in the parent for each task, in order.
  std::function<void(size_t, const Json& result)> on_result;
  std::function<void(size_t, const std::string& reason)> on_failure;
};

/// False if SIGINT, SIGTERM or SIGHUP cut it short.
bool run_in_worker(const Tasks& tasks, double hang_limit_s);

/// Runs one job in a worker, and gives the reason if it fails. Stop signals act as before once it
/// is over. Throws Interrupted if one came.
std::optional<std::string> run_aside(const std::function<void()>& job, double hang_limit_s);

/// Writes out what C's and C++'s streams hold.
void flush_streams();

/// JSON on one line. Bytes that are not UTF-8, as a file's name may hold, are replaced.
std::string to_line(const Json& value);

}  // namespace pqbench
