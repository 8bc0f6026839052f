// A call into a plug-in, as the one stage of an implementation.
#pragma once

#include "include/pqbench/plugin.h"
#include "runtime/planner.hpp"

namespace pqbench {

/// The stage throws Unsupported or DeviceError if the plug-in says so.
Launch plugin_stage(const pqbench_implementation& entry, const Workload& workload,
                    const Batch& batch);

}  // namespace pqbench
