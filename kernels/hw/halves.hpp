// Signed bytes as FP16 values, without the slow unit that converts between types.
#pragma once

#include "kernels/hw/hw.hpp"

namespace pqbench::PQ_TARGET::hw {

/// Bytes 0 and 1, and then bytes 2 and 3. A GPU puts x + 128 into the last bits of the FP16 value
/// 1,024, and subtracts 1,152.
PQ_DEVICE Fragment<2> halves_of_bytes(uint32_t bytes) {
  Fragment<2> halves;
  PQ_UNROLL
  for (unsigned i = 0; i < 2; ++i) {
#ifdef __CUDACC__
    asm("sub.f16x2 %0, %1, %2;"
        : "=r"(halves[i])
        : "r"(pick_bytes(bytes ^ 0x80808080, 0x64, i == 0 ? 0x4140 : 0x4342)), "r"(0x64806480));
#else
    halves[i] = pack_halves(static_cast<int8_t>(bytes >> 16 * i),
                            static_cast<int8_t>(bytes >> (16 * i + 8)));
#endif
  }
  return halves;
}

}  // namespace pqbench::PQ_TARGET::hw
