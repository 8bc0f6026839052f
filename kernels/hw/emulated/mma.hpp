// One lane's part of an `mma.sync.m16n8`, from what all the lanes brought: 2 * depth registers of
// A, and then `depth` of B. For primitives.hpp.
#pragma once

#include "kernels/hw/emulated/block.hpp"

namespace pqbench::emulator {

/// A and B are int8_t or uint8_t. The sums wrap, as on a GPU.
template <class A, class B, unsigned depth>
std::array<int32_t, 4> add_byte_products(const WarpRegisters& lanes, unsigned lane,
                                         std::array<int32_t, 4> sums);

/// The depth is 2. A GPU rounds otherwise, so the two agree only where every partial sum is exact.
std::array<float, 4> add_half_products(const WarpRegisters& lanes, unsigned lane,
                                       std::array<float, 4> sums);

}  // namespace pqbench::emulator
