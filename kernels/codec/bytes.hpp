// Packing values into the bytes that tensor cores and DP2A take.
#pragma once

#include "kernels/hw/hw.hpp"

namespace pqbench::PQ_TARGET {

/// The low bytes of four values.
PQ_DEVICE uint32_t pack_bytes(const int32_t* values) {
  return hw::pick_bytes(hw::pick_bytes(values[0], values[1], 0x40),
                        hw::pick_bytes(values[2], values[3], 0x40), 0x5410);
}

/// Four values of up to low_bits + 8 bits, as a word of low limbs and a word of high ones.
template <unsigned low_bits>
PQ_DEVICE hw::Fragment<2> split_bytes(const int32_t* values) {
  constexpr uint32_t low_mask = ((1U << low_bits) - 1) * 0x01010101;
  const uint32_t first = hw::pick_bytes(values[0], values[1], 0x5410);
  const uint32_t second = hw::pick_bytes(values[2], values[3], 0x5410);
  return {hw::pick_bytes(first, second, 0x6420) & low_mask,
          hw::pick_bytes(first << (8 - low_bits), second << (8 - low_bits), 0x7531)};
}

}  // namespace pqbench::PQ_TARGET
