// Kernels that keep one unit of a GPU busy, and do nothing else.
#pragma once

#include "runtime/stage.hpp"

namespace pqbench {

struct Load {
  Stage (*make_stage)(size_t threads, Items sink);
  double work_in_thread;  ///< Keccak permutations for the ALU, or else multiply-adds.
};

/// The ways to load the unit, of which the fastest sets its peak. Each thread writes one word of
/// `sink`, so that its work counts for something.
std::vector<Load> busy_loads(Unit unit);

/// The same for a tensor unit by `wgmma`. Throws Unsupported on a GPU or a build without it.
std::vector<Load> wgmma_loads(Unit unit);

/// Both ends hold `count` items of 16 bytes.
Stage copy_stage(size_t count, Items from, Items to);

}  // namespace pqbench
