// Ways to multiply by a constant w modulo q. Each has:
//   Factor, prepare(w)  what is stored for w, with the method's own scale cancelled
//   multiply(x, factor) a value congruent to x * w, for |x| <= max_input
//   bound(b)            the largest magnitude of that value when |x| <= b
#pragma once

#include "kernels/kyber/field.hpp"

namespace pqbench::PQ_TARGET::kyber {

/// Plantard, "Efficient word size modular arithmetic" (2021), on 32-bit words. If p * q = x mod
/// 2^32, then p * q = x + k * 2^32, and k is x / scale modulo q. For |x| < 2^31, k is the rounded
/// high word of p * q. Storing w * q^-1 makes p in one product.
struct Plantard {
  static constexpr int32_t scale = exact::mod(-(int64_t{1} << 32));
  static constexpr int32_t max_input = INT32_MAX / half_q;
  using Factor = hw::Fragment<1>;

  static constexpr Factor prepare(int64_t w) {
    return {static_cast<uint32_t>(exact::centred(w * scale)) * exact::q_inverse};
  }

  static constexpr int32_t bound(int32_t /*input*/) { return half_q; }

  static PQ_DEVICE int32_t multiply(int32_t x, Factor w) {
    const auto p = static_cast<int32_t>(x * w[0]);
    return static_cast<int32_t>((int64_t{p} * q + (int64_t{1} << 31)) >> 32);
  }

  /// Finishes a sum of products by factors, to [0, q]. The products' sum is within +-2^31.
  static PQ_DEVICE int32_t finish_unsigned(uint32_t p) {
    return static_cast<int32_t>((uint64_t{p} * q + (uint64_t{1} << 31)) >> 32);
  }
};

}  // namespace pqbench::PQ_TARGET::kyber
