// Counting a kernel's arithmetic by running its source on the host. It needs no fibers, so every
// build has it.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/hw/kernel.hpp"

namespace pqbench {

enum class Work : uint8_t {
  multiplication,  ///< Modulo q, by one thread.
  addition,        ///< Or subtraction, likewise.
  tile_product,    ///< 4,096 multiply-adds of whole values, before any split, by one warp.
  mma,             ///< One call of a tensor-core primitive, by one warp.
};

class WorkCounts {
 public:
  uint64_t& operator[](Work work) { return counts_[static_cast<size_t>(work)]; }

 private:
  std::array<uint64_t, 4> counts_{};
};

/// Adds the work of an emulator launch to `counts`. Its threads run one after another and wait for
/// nothing, so its outputs are junk; the counts hold because no kernel branches on what it
/// exchanges.
void count_work(const Launch& launch, WorkCounts& counts);

}  // namespace pqbench
