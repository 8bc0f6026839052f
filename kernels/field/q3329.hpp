// The integers modulo q = 3329 (FIPS 203, sections 2.4 and 4.2.1). Nothing that runs in a kernel
// branches on a value or divides by q.
#pragma once

#include "kernels/hw/hw.hpp"

namespace pqbench::PQ_TARGET::kyber {

inline constexpr int32_t q = 3329;
inline constexpr int32_t half_q = q / 2;

/// Transforms and products take *residues*, in [0, 2^12), and give *loose* values, |x| <= 2^15.
inline constexpr int32_t residue_limit = 1 << 12;
inline constexpr int32_t loose_bound = 1 << 15;

/// Arithmetic for building tables, at compile time only.
namespace exact {

constexpr int32_t mod(int64_t x) { return static_cast<int32_t>((x % q + q) % q); }
constexpr int32_t centred(int64_t x) { return mod(x + half_q) - half_q; }

constexpr int32_t power(int64_t base, unsigned exponent) {
  int32_t result = 1;
  for (base = mod(base); exponent != 0; exponent /= 2, base = mod(base * base)) {
    result = exponent % 2 == 1 ? mod(result * base) : result;
  }
  return result;
}

constexpr int32_t inverse(int64_t x) { return power(x, q - 2); }

/// Any power of the 256th root of unity.
constexpr int32_t zeta(int exponent) { return power(17, static_cast<unsigned>(exponent) % 256); }

constexpr int bit_reverse(unsigned x, unsigned bits) {
  unsigned reversed = 0;
  for (unsigned i = 0; i < bits; ++i) {
    reversed |= (x >> i & 1) << (bits - 1 - i);
  }
  return static_cast<int>(reversed);
}

/// The least multiple of q that is no less than x.
constexpr int64_t round_up_to_q(int64_t x) { return (x + q - 1) / q * q; }

/// q^-1 mod 2^32. Each step of Newton's iteration doubles the number of correct bits.
inline constexpr uint32_t q_inverse = [] {
  uint32_t x = 1;
  for (int step = 0; step < 5; ++step) {
    x *= 2 - q * x;
  }
  return x;
}();

}  // namespace exact

/// x mod q in [0, q), for |x| <= 2^20: the fraction x / q, times q.
PQ_DEVICE int32_t canonical(int32_t x) {
  constexpr uint32_t reciprocal = (uint64_t{1} << 32) / q + 1;
  constexpr uint32_t offset = exact::round_up_to_q(1 << 20);
  // Rounding the reciprocal up adds (x + offset) * excess / 2^32 to the result before its floor.
  constexpr uint32_t excess = reciprocal * q;
  static_assert(uint64_t{2} * offset * excess < uint64_t{1} << 32);
  return static_cast<int32_t>(hw::multiply_high((x + offset) * reciprocal, q));
}

/// Sums of products start here. Within +-2^30 of it, they are fit for reduce_sum.
inline constexpr int32_t sum_bound = 1 << 30;
inline constexpr uint32_t zero_sum = exact::round_up_to_q(sum_bound);

/// A residue congruent to x, for x <= zero_sum + sum_bound.
PQ_DEVICE int32_t reduce_sum(uint32_t x) {
  constexpr uint32_t reciprocal = (uint64_t{1} << 32) / q;
  constexpr uint64_t shortfall = (uint64_t{1} << 32) % q;
  static_assert(q + ((uint64_t{zero_sum} + sum_bound) * shortfall >> 32) < residue_limit);
  return static_cast<int32_t>(x - q * hw::multiply_high(x, reciprocal));
}

/// Compress_d(x mod q) (equation 4.7), for |x| <= 2^16.
template <unsigned d>
PQ_DEVICE int32_t compress(int32_t x) {
  // A multiple of q in x is a multiple of 2^d in the quotient, which the mask drops.
  constexpr uint32_t offset = exact::round_up_to_q(1 << 16);
  // The reciprocal exceeds 2^43 / q by under 1, so the quotient is exact below 2^43 / q.
  constexpr uint32_t reciprocal = (uint64_t{1} << 43) / q + 1;
  static_assert((uint64_t{2} * offset << d) + half_q < (uint64_t{1} << 43) / q);
  const uint32_t scaled = ((x + offset) << d) + half_q;
  return static_cast<int32_t>(hw::multiply_high(scaled, reciprocal) >> 11 & ((1U << d) - 1));
}

/// Decompress_d(y) (equation 4.8), in [0, q).
template <unsigned d>
PQ_DEVICE int32_t decompress(int32_t y) {
  return (y * q + (1 << (d - 1))) >> d;
}

}  // namespace pqbench::PQ_TARGET::kyber
