#pragma once

#include "runtime/catalogue.hpp"
#include "schemes/mlkem/params.hpp"

namespace pqbench::mlkem {

/// The bare kernels of one parameter set.
void add_ring_workloads(Registry& registry, const Params& params);

}  // namespace pqbench::mlkem
