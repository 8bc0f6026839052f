#pragma once

#include "schemes/mlkem/params.hpp"
#include "schemes/registry.hpp"

namespace pqbench::mlkem {

/// The bare kernels of one parameter set.
void add_ring_workloads(Registry& registry, const Params& params);

}  // namespace pqbench::mlkem
