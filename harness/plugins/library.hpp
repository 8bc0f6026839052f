// Running a plug-in's code as it loads and unloads, when no sweep's worker shields the process.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "include/pqbench/plugin.h"

namespace pqbench {

/// An implementation of either interface, in the second's terms.
struct PluginEntry : pqbench_implementation_2 {
  decltype(pqbench_implementation::run) first_run = nullptr;  ///< In place of `run`.
};

struct Plugin {
  const char* name;
  const char* version;
  std::vector<PluginEntry> entries;
};

/// Loads the library, which stays to the end. It is tried in a worker first, where `inspect` reads
/// all of its description. Throws DeviceError if that crashes, hangs or exits, and UsageError if
/// it is no plug-in.
Plugin open_library(const std::string& path, double hang_limit_s,
                    const std::function<void(const Plugin&)>& inspect);

/// If a library was opened, ends the process with this code, and any that the library started. Its
/// destructors run in a worker, where they can spoil neither the output nor the code.
void exit_if_libraries_are_open(int code);

}  // namespace pqbench
