#pragma once

#include "harness/measure/measurement.hpp"
#include "harness/select/implementations.hpp"

namespace pqbench {

/// Runs the host's copy of a kernel on the counting type. Empty for the reference, for a plug-in,
/// and for a workload that is not counted.
std::optional<Counts> count_operations(const Implementation& implementation);

}  // namespace pqbench
