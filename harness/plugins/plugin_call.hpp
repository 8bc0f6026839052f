// A call into a plug-in, as the one stage of an implementation.
#pragma once

#include "harness/select/implementations.hpp"
#include "include/pqbench/plugin.h"

namespace pqbench {

/// The stage throws Unsupported or DeviceError if the plug-in says so.
Stage plugin_stage(const pqbench_implementation& entry, const Spec& spec, const Batch& batch);

}  // namespace pqbench
