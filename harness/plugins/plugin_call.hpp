// A call into a plug-in, as the one stage of an implementation.
#pragma once

#include "harness/plugins/library.hpp"
#include "harness/select/implementations.hpp"

namespace pqbench {

/// The stage sets the plug-in up before its first run, and again if the batch's size changes. It
/// throws Unsupported or DeviceError if the plug-in says so.
Planner plugin_planner(const PluginEntry& entry, const Spec& spec, const LaunchOptions& options,
                       const Launch& given);

}  // namespace pqbench
