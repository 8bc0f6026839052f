// Integer arithmetic on the FP32 pipe, which is idle while Keccak fills the ALU pipe.
#pragma once

#include "kernels/hw/hw.hpp"

namespace pqbench::PQ_TARGET::hw {

/// floor(x * factor) + addend, in one instruction, if x, addend and the result lie in [0, 2^24).
/// Read as a float, such a word is its value times 2^-149, and a GPU takes denormals at full rate.
PQ_DEVICE uint32_t scale_and_add(uint32_t x, float factor, uint32_t addend = 0) {
#ifdef __CUDACC__
  return __float_as_uint(__fmaf_rz(__uint_as_float(x), factor, __uint_as_float(addend)));
#else
  return static_cast<uint32_t>(static_cast<double>(x) * factor + addend);
#endif
}

}  // namespace pqbench::PQ_TARGET::hw
