// The integers modulo q = 8380417 = 2^23 - 2^13 + 1 (FIPS 204, section 2.3). Nothing here branches
// on a value or divides by q.
#pragma once

#include "kernels/field/prime_field.hpp"

namespace pqbench::PQ_TARGET::q8380417 {

using Fq = PrimeField<8380417, 1753, 512>;

inline constexpr int32_t q = Fq::q;

/// Transforms take values with |x| < q, and give *loose* ones, with |x| <= loose_bound.
inline constexpr int32_t loose_bound = 10 * q;

/// A value congruent to x, with |value| < q, for a loose x. If one with |value| <= 2^21 exists, it
/// is that one.
PQ_DEVICE int32_t centred(int32_t x) {
  hw::assert_range(x, -2 * loose_bound, 2 * loose_bound, "the input of centred");
  return x - ((x + (1 << 22)) >> 23) * q;
}

/// x mod q in [0, q), for |x| < q.
PQ_DEVICE int32_t positive(int32_t x) {
  hw::assert_range(x, 1 - q, q - 1, "the input of positive");
  return x + (x >> 31 & q);
}

/// x mod q in [0, q), for the sum of up to two loose values.
PQ_DEVICE int32_t canonical(int32_t x) { return positive(centred(x)); }

/// `montgomery` divides by this.
inline constexpr int32_t montgomery_scale = Fq::mod(int64_t{1} << 32);
inline constexpr int64_t product_sum_bound = int64_t{q / 2 - 1} << 32;

/// A value congruent to x / 2^32, with |value| < q, for |x| <= product_sum_bound.
PQ_DEVICE int32_t montgomery(int64_t x) {
  hw::assert_range(x, -product_sum_bound, product_sum_bound, "a sum of products");
  const auto multiple = static_cast<int32_t>(static_cast<uint32_t>(x) * Fq::q_inverse);
  return static_cast<int32_t>(x >> 32) - hw::multiply_high_signed(multiple, q);
}

}  // namespace pqbench::PQ_TARGET::q8380417
