// The two configurations of the tensor cores that TensorCrypto uses (its table 2): how coefficients
// become their input, and how their sums become residues.
#pragma once

#include <bit>

#include "kernels/codec/bytes.hpp"
#include "kernels/hw/halves.hpp"
#include "kernels/product/tensortru/passes.hpp"

namespace pqbench::PQ_TARGET::tensortru {

using pqbench::tensortru::Limb;

/// A stored value's bits above the limb's may be junk.
PQ_DEVICE int32_t limb_of(const Limb& limb, uint32_t stored) {
  const uint32_t sign = limb.is_signed ? 1U << (limb.bits - 1) : 0;
  const uint32_t bits = stored >> limb.shift & ((1U << limb.bits) - 1);
  return static_cast<int32_t>((bits ^ sign) - sign + (bits >> (limb.bits - 1)) * limb.excess);
}

/// FP16 inputs and FP32 sums, modulo a power of two (algorithms 5 and 6).
struct Halves {
  static constexpr Unit unit = Unit::fp16_tensor;
  using Input = uint16_t;
  using Sums = hw::FloatSums;
  using Residue = uint16_t;
  static constexpr unsigned in_word = 2;
  /// Added to a sum within 2^22, this leaves that sum in the last bits of the float.
  static constexpr float bias = 3 << 22;

  static PQ_DEVICE uint32_t pack(const int32_t* values) {
    return hw::pack_halves(static_cast<float>(values[0]), static_cast<float>(values[1]));
  }

  static PQ_DEVICE hw::Fragment<8> from_bytes(const hw::Words<4>& bytes) {
    hw::Fragment<8> halves;
    PQ_UNROLL
    for (unsigned i = 0; i < halves.size(); ++i) {
      halves[i] = hw::halves_of_bytes(bytes.word[i / 2])[i % 2];
    }
    return halves;
  }

  static PQ_DEVICE Sums mma(hw::Fragment<4> a, hw::Fragment<2> b, Sums sums) {
    return hw::mma_f16(a, b, sums);
  }

  /// A word of residues, from biased sums and the word that an earlier pass stored.
  static PQ_DEVICE uint32_t residues(const float* sums, unsigned shift, unsigned q,
                                     uint32_t earlier) {
    const uint32_t pair =
        hw::pick_bytes(std::bit_cast<uint32_t>(sums[0]), std::bit_cast<uint32_t>(sums[1]), 0x5410);
    // Passes only add modulo 2^15 or less, so the low half does not carry.
    return ((pair & ((q - 1) >> shift) * 0x10001) * (1U << shift) + earlier) & (q - 1) * 0x10001;
  }
};

/// int8 inputs and int32 sums, modulo a q that fits a byte (algorithm 9). One pass is enough.
template <unsigned q>
struct SignedBytes {
  static constexpr Unit unit = Unit::int8_tensor;
  using Input = uint8_t;
  using Sums = hw::IntSums;
  using Residue = uint8_t;
  static constexpr unsigned in_word = 4;
  /// Added to a sum within 2^22, this puts it in [0, 2^24).
  static constexpr int32_t bias = q << 15;
  static_assert(q >= 128);

  static PQ_DEVICE uint32_t pack(const int32_t* values) { return pack_bytes(values); }
  static PQ_DEVICE hw::Fragment<4> from_bytes(const hw::Words<4>& bytes) { return bytes.word; }

  static PQ_DEVICE Sums mma(hw::Fragment<4> a, hw::Fragment<2> b, Sums sums) {
    return hw::mma_s8_s8_k32(a, b, sums);
  }

  static PQ_DEVICE uint32_t residues(const int32_t* sums, unsigned /*shift*/, unsigned /*q*/,
                                     uint32_t /*earlier*/) {
    // It exceeds 2^32 / q by under 1, so the quotient is exact below 2^32 / q.
    constexpr uint32_t reciprocal = (uint64_t{1} << 32) / q + 1;
    std::array<int32_t, in_word> reduced;
    PQ_UNROLL
    for (unsigned i = 0; i < in_word; ++i) {
      hw::assert_range(sums[i], 0, (1 << 24) - 1, "a biased sum");
      reduced[i] = static_cast<int32_t>(sums[i] - q * hw::multiply_high(sums[i], reciprocal));
    }
    return pack_bytes(reduced.data());
  }
};

template <unsigned q>
using CoresFor = std::conditional_t<(q <= 256), SignedBytes<q>, Halves>;

}  // namespace pqbench::PQ_TARGET::tensortru
