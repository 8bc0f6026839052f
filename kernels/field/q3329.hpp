// The integers modulo q = 3329 (FIPS 203, sections 2.4 and 4.2.1). Nothing that runs in a kernel
// branches on a value or divides by q.
#pragma once

#include <algorithm>

#include "kernels/field/prime_field.hpp"

namespace pqbench::PQ_TARGET::q3329 {

using Fq = PrimeField<3329, 17, 256>;

inline constexpr int32_t q = Fq::q;
inline constexpr int32_t half_q = q / 2;

/// Transforms and products take *residues*, in [0, 2^12), and give *loose* values, |x| <= 2^15.
inline constexpr int32_t residue_limit = 1 << 12;
inline constexpr int32_t loose_bound = 1 << 15;

inline constexpr int32_t canonical_bound = 1 << 20;

/// x mod q in [0, q), for |x| <= canonical_bound: the fraction x / q, times q.
PQ_DEVICE int32_t canonical(int32_t x) {
  hw::assert_range(x, -canonical_bound, canonical_bound, "the input of canonical");
  constexpr uint32_t reciprocal = (uint64_t{1} << 32) / q + 1;
  constexpr uint32_t offset = Fq::round_up_to_q(canonical_bound);
  // Rounding the reciprocal up adds (x + offset) * excess / 2^32 to the result before its floor.
  constexpr uint32_t excess = reciprocal * q;
  static_assert(uint64_t{2} * offset * excess < uint64_t{1} << 32);
  return static_cast<int32_t>(hw::multiply_high((x + offset) * reciprocal, q));
}

/// Sums of products start here. Within +-2^30 of it, they are fit for reduce_sum.
inline constexpr int32_t sum_bound = 1 << 30;
inline constexpr uint32_t zero_sum = Fq::round_up_to_q(sum_bound);

/// A residue congruent to x, for x <= zero_sum + sum_bound.
PQ_DEVICE int32_t reduce_sum(uint32_t x) {
  hw::assert_range(x, 0, int64_t{zero_sum} + sum_bound, "a sum of products");
  constexpr uint32_t reciprocal = (uint64_t{1} << 32) / q;
  constexpr uint64_t shortfall = (uint64_t{1} << 32) % q;
  static_assert(q + ((uint64_t{zero_sum} + sum_bound) * shortfall >> 32) < residue_limit);
  return static_cast<int32_t>(x - q * hw::multiply_high(x, reciprocal));
}

/// Compress_d(x mod q) (equation 4.7), for |x| <= 2^16.
template <unsigned d>
PQ_DEVICE int32_t compress(int32_t x) {
  hw::assert_range(x, -(1 << 16), 1 << 16, "the input of compress");
  // A multiple of q in x is a multiple of 2^d in the quotient, which the mask drops.
  constexpr uint32_t offset = Fq::round_up_to_q(1 << 16);
  // The reciprocal exceeds 2^43 / q by under 1, so the quotient is exact below 2^43 / q.
  constexpr uint32_t reciprocal = (uint64_t{1} << 43) / q + 1;
  static_assert((uint64_t{2} * offset << d) + half_q < (uint64_t{1} << 43) / q);
  const uint32_t scaled = ((x + offset) << d) + half_q;
  return static_cast<int32_t>(hw::multiply_high(scaled, reciprocal) >> 11 & ((1U << d) - 1));
}

/// Compress_d(x mod q) as the top d bits of x * factor + offset, for x in [least, most]. The factor
/// is near 2^32 / q, and `exists` if some offset then makes up for its error on every x.
template <unsigned d, int32_t least, int32_t most>
struct ShortCompression {
  uint32_t factor = (uint64_t{1} << 32) / q;
  uint32_t offset = 0;
  bool exists = false;

  constexpr ShortCompression() {
    constexpr int64_t step = int64_t{1} << (32 - d);
    int64_t lowest = INT64_MIN;
    int64_t highest = INT64_MAX;
    for (int64_t x = least + q; x <= most + q; ++x) {
      const int64_t start = ((x << d) + half_q) / q * step - (int64_t{1} << 32) - (x - q) * factor;
      lowest = std::max(lowest, start);
      highest = std::min(highest, start + step - 1);
    }
    offset = static_cast<uint32_t>(lowest);
    exists = lowest <= highest;
  }
};

/// The same for a narrower range, which may take two instructions in place of four.
template <unsigned d, int32_t least, int32_t most>
PQ_DEVICE int32_t compress_within(int32_t x) {
  static_assert(least >= -q);
  hw::assert_range(x, least, most, "the input of compress");
  if constexpr (constexpr ShortCompression<d, least, most> form; form.exists) {
    return static_cast<int32_t>((x * form.factor + form.offset) >> (32 - d));
  } else {
    return compress<d>(x);
  }
}

/// Decompress_d(y) (equation 4.8), in [0, q).
template <unsigned d>
PQ_DEVICE int32_t decompress(int32_t y) {
  hw::assert_range(y, 0, (1 << d) - 1, "the input of decompress");
  return (y * q + (1 << (d - 1))) >> d;
}

}  // namespace pqbench::PQ_TARGET::q3329
