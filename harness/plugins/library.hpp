// Running a plug-in's code as it loads and unloads, when no sweep's worker shields the process.
#pragma once

#include <functional>
#include <string>

#include "include/pqbench/plugin.h"

namespace pqbench {

/// Loads the library, which stays to the end. It is tried in a worker first, where `inspect` reads
/// all of its description. Throws DeviceError if that crashes, hangs or exits, and UsageError if
/// it is no plug-in.
const pqbench_plugin& open_library(const std::string& path, double hang_limit_s,
                                   const std::function<void(const pqbench_plugin&)>& inspect);

/// If a library was opened, ends the process with this code, and any that the library started. Its
/// destructors run in a worker, where they can spoil neither the output nor the code.
void exit_if_libraries_are_open(int code);

}  // namespace pqbench
