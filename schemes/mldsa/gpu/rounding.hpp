// Splitting a coefficient into high and low bits (FIPS 204, section 7.4), with no branch and no
// division.
#pragma once

#include "kernels/field/q8380417.hpp"
#include "schemes/mldsa/params.hpp"

namespace pqbench::PQ_TARGET::mldsa {

struct HighAndLow {
  int32_t high;
  int32_t low;
};

/// Power2Round (algorithm 35), for r in [0, q).
PQ_DEVICE HighAndLow split_key(int32_t r) {
  constexpr unsigned bits = pqbench::mldsa::t0_bits;
  const int32_t high = (r + (1 << (bits - 1)) - 1) >> bits;
  return {high, r - (high << bits)};
}

/// Decompose (algorithm 36), for r in [0, q).
template <int32_t gamma2>
PQ_DEVICE HighAndLow decompose(int32_t r) {
  constexpr int32_t q = q8380417::q;
  hw::assert_range(r, 0, q - 1, "the input of decompose");
  // The reciprocal is too large by under 1, so the quotient is exact below 2^43 / (2 * gamma2).
  constexpr uint32_t reciprocal = (uint64_t{1} << 43) / (2 * gamma2) + 1;
  static_assert(int64_t{q + gamma2} * 2 * gamma2 < int64_t{1} << 43);
  const auto high = static_cast<int32_t>(hw::multiply_high(r + gamma2 - 1, reciprocal) >> 11);
  const int32_t wraps = ((q - 1) / (2 * gamma2) - 1 - high) >> 31;
  return {high & ~wraps, r - high * 2 * gamma2 + wraps};
}

/// MakeHint (algorithm 39): 1 if `low`, once added, leaves the range that goes with `high`. Only
/// the range of 0 holds -gamma2. For |low| < 2 * gamma2.
template <int32_t gamma2>
PQ_DEVICE uint32_t make_hint(HighAndLow moved) {
  const int32_t least = -gamma2 - (-moved.high >> 31);
  return static_cast<uint32_t>((gamma2 - moved.low) | (moved.low - least)) >> 31;
}

/// UseHint (algorithm 40). All of verification is public.
template <int32_t gamma2>
PQ_DEVICE int32_t use_hint(int32_t r, int32_t hint) {
  constexpr int32_t values = (q8380417::q - 1) / (2 * gamma2);
  const auto [high, low] = decompose<gamma2>(r);
  const int32_t moved = high + (low > 0 ? hint : -hint);
  return moved < 0 ? values - 1 : moved == values ? 0 : moved;
}

/// Negative if |x| >= bound. Such words can be ORed together.
PQ_DEVICE int32_t room_below(int32_t bound, int32_t x) { return (bound - 1 - x) | (bound - 1 + x); }

}  // namespace pqbench::PQ_TARGET::mldsa
