// The two configurations of the tensor cores that TensorCrypto uses (its table 2): how a run of
// stored coefficients becomes their input, and how a run of their sums is stored.
#pragma once

#include "kernels/codec/bytes.hpp"
#include "kernels/product/tensortru/passes.hpp"

namespace pqbench::PQ_TARGET::tensortru {

using pqbench::tensortru::Limb;

/// Consecutive coefficients that one lane reads or writes. Padded arrays hold whole runs.
inline constexpr unsigned run_length = 16;
using Run = std::array<int32_t, run_length>;

PQ_DEVICE int32_t limb_of(const Limb& limb, uint32_t stored) {
  const uint32_t sign = limb.is_signed ? 1U << (limb.bits - 1) : 0;
  return static_cast<int32_t>(((stored >> limb.shift & ((1U << limb.bits) - 1)) ^ sign) - sign);
}

/// Four bytes at once. A byte of q or more, which no residue is, spoils its neighbour.
PQ_DEVICE uint32_t centre_bytes(const Limb& limb, uint32_t bytes) {
  return bytes + (bytes >> 7 & 0x01010101) * limb.excess;
}

/// How a pass's sums join the output.
struct Weight {
  unsigned shift;
  bool adds;  ///< To what an earlier pass stored.
};

/// FP16 inputs and FP32 sums, modulo a power of two (algorithms 5 and 6).
struct Halves {
  static constexpr Unit unit = Unit::fp16_tensor;
  static constexpr unsigned steps_in_run = 4;
  using Packed = hw::Fragment<2 * steps_in_run>;
  using Sums = hw::FloatSums;
  using Residue = uint16_t;

  static PQ_DEVICE Packed pack(const Run& run) {
    Packed halves;
    PQ_UNROLL
    for (unsigned i = 0; i < halves.size(); ++i) {
      halves[i] =
          hw::pack_halves(static_cast<float>(run[2 * i]), static_cast<float>(run[2 * i + 1]));
    }
    return halves;
  }

  static PQ_DEVICE Packed load(const Limb& limb, const std::byte* row, unsigned run_index) {
    const auto* quads = reinterpret_cast<const hw::Words<4>*>(row) + run_index * limb.stored_bytes;
    const std::array<hw::Words<4>, 2> stored{hw::load(quads),
                                             hw::load(quads + limb.stored_bytes - 1)};
    Run run;
    if (limb.stored_bytes == 1) {
      PQ_UNROLL
      for (unsigned i = 0; i < run_length; ++i) {
        run[i] = static_cast<int8_t>(stored[0].word[i / 4] >> i % 4 * 8);
      }
    } else {
      PQ_UNROLL
      for (unsigned i = 0; i < run_length; ++i) {
        run[i] = limb_of(limb, stored[i / 8].word[i / 2 % 4] >> i % 2 * 16);
      }
    }
    return pack(run);
  }

  static PQ_DEVICE Sums mma(hw::Fragment<4> a, hw::Fragment<2> b, Sums sums) {
    return hw::mma_f16(a, b, sums);
  }

  static PQ_DEVICE void store(const Run& sums, Weight weight, unsigned q, Residue* output) {
    auto* quads = reinterpret_cast<hw::Words<4>*>(output);
    PQ_UNROLL
    for (unsigned half = 0; half < 2; ++half) {
      hw::Words<4> quad = weight.adds ? quads[half] : hw::Words<4>{};
      PQ_UNROLL
      for (unsigned i = 0; i < 4; ++i) {
        const int32_t* pair = &sums[8 * half + 2 * i];
        const uint32_t mask = (q - 1) * 0x10001;
        // Passes only add modulo 2^15 or less, so the low half does not carry.
        quad.word[i] +=
            hw::pick_bytes(pair[0] << weight.shift, pair[1] << weight.shift, 0x5410) & mask;
        quad.word[i] &= mask;
      }
      quads[half] = quad;
    }
  }
};

/// int8 inputs and int32 sums, modulo a q that fits a byte (algorithm 9). One pass is enough.
template <unsigned q>
struct SignedBytes {
  static constexpr Unit unit = Unit::int8_tensor;
  static constexpr unsigned steps_in_run = 2;
  using Packed = hw::Fragment<2 * steps_in_run>;
  using Sums = hw::IntSums;
  using Residue = uint8_t;

  static PQ_DEVICE Packed pack(const Run& run) {
    return {pack_bytes(run.data()), pack_bytes(&run[4]), pack_bytes(&run[8]), pack_bytes(&run[12])};
  }

  static PQ_DEVICE Packed load(const Limb& limb, const std::byte* row, unsigned run_index) {
    const auto [x, y, z, w] = hw::load(reinterpret_cast<const hw::Words<4>*>(row) + run_index).word;
    return {centre_bytes(limb, x), centre_bytes(limb, y), centre_bytes(limb, z),
            centre_bytes(limb, w)};
  }

  static PQ_DEVICE Sums mma(hw::Fragment<4> a, hw::Fragment<2> b, Sums sums) {
    return hw::mma_s8_s8_k32(a, b, sums);
  }

  static PQ_DEVICE void store(Run sums, Weight /*weight*/, unsigned /*q*/, Residue* output) {
    PQ_UNROLL
    for (int32_t& sum : sums) {
      sum = static_cast<int32_t>((static_cast<uint32_t>(sum) + (q << 22)) % q);  // |sum| <= 2^29.
    }
    *reinterpret_cast<hw::Words<4>*>(output) = {pack(sums)};
  }
};

}  // namespace pqbench::PQ_TARGET::tensortru
