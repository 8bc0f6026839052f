#pragma once

#include "harness/measurement.hpp"
#include "schemes/implementation.hpp"

namespace pqbench {

/// Runs the host's copy of a bare kernel on a counting type. Empty for whole schemes, for the
/// reference, and for a kernel that counts nothing.
std::optional<Counts> count_operations(const Implementation& implementation);

}  // namespace pqbench
