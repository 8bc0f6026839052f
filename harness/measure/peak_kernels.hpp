// Kernels that keep one unit of a card busy, and do nothing else.
#pragma once

#include "kernels/hw/kernel.hpp"

namespace pqbench {

enum class Unit : uint8_t { keccak, int32, dp2a, int8_tensor, fp16_tensor };

struct Load {
  Launch launch;
  double work;  ///< Permutations, or multiply-adds.
};

/// Each thread writes one word of `sink`, so that its work counts for something.
Load busy_load(Unit unit, size_t threads, std::byte* sink);

/// Both ends are aligned to 16 bytes, and so is the length.
Launch copy_load(const std::byte* from, std::byte* to, size_t bytes);

}  // namespace pqbench
