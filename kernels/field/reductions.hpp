// Ways to multiply by a constant w modulo q.
#pragma once

#include <concepts>

#include "kernels/field/counted.hpp"
#include "kernels/field/q3329.hpp"

namespace pqbench::PQ_TARGET::q3329 {

template <class R>
concept ReductionMethod = requires(int32_t x, typename R::Factor factor) {
  // The method divides by `scale`, so w is stored times it.
  { R::scale } -> std::convertible_to<int32_t>;
  { R::prepare(x) } -> std::same_as<typename R::Factor>;
  // A value congruent to x * w, for |x| <= max_input.
  { R::multiply(x, factor) } -> std::same_as<int32_t>;
  { R::max_input } -> std::convertible_to<int32_t>;
  // The largest magnitude of that value, given the largest of x.
  { R::bound(x) } -> std::same_as<int32_t>;
};

/// For the methods that form the whole product, with a centred w, and then reduce it.
template <int32_t divisor>
struct ScaledFactor {
  static constexpr int32_t scale = divisor;
  using Factor = hw::Fragment<1>;

  static constexpr Factor prepare(int64_t w) {
    return {static_cast<uint32_t>(Fq::centred(w * scale))};
  }

  static PQ_DEVICE int32_t product(int32_t x, Factor w) { return x * static_cast<int32_t>(w[0]); }
};

/// Signed, with R = 2^16, as in Kyber's own code: subtracts the multiple of q that clears the low
/// half.
struct Montgomery : ScaledFactor<Fq::mod(1 << 16)> {
  static constexpr int32_t max_input = (INT32_MAX - (q << 15)) / half_q;

  static constexpr int32_t bound(int64_t input) { return (input * half_q + (q << 15)) >> 16; }

  static PQ_DEVICE int32_t multiply(int32_t x, Factor w) {
    const int32_t p = product(x, w);
    const int32_t multiple = static_cast<int32_t>(p * (Fq::q_inverse << 16)) >> 16;
    return (p - multiple * q) >> 16;
  }
};

/// Estimates the quotient with 2^32 / q.
struct Barrett : ScaledFactor<1> {
  static constexpr int32_t max_input = (INT32_MAX - q) / half_q;
  static constexpr int32_t reciprocal = (int64_t{1} << 32) / q;
  static constexpr int64_t shortfall = (int64_t{1} << 32) % q;

  static constexpr int32_t bound(int64_t input) {
    return half_q + 1 + (input * half_q * shortfall >> 32);
  }

  static PQ_DEVICE int32_t multiply(int32_t x, Factor w) {
    const int32_t p = product(x, w);
    return p - q * static_cast<int32_t>((int64_t{p} * reciprocal + (int64_t{1} << 31)) >> 32);
  }
};

/// K-RED (Longa and Naehrig, 2016). Since q = 13 * 2^8 + 1, 13 * (2^8 * high + low) = 13 * low -
/// high modulo q. That takes 8 bits off a product, and w has 11, so values grow.
struct KRed : ScaledFactor<Fq::inverse(13)> {
  static constexpr int32_t max_input = INT32_MAX / half_q;

  static constexpr int32_t bound(int64_t input) { return 13 * 255 + (input * half_q >> 8) + 1; }

  static PQ_DEVICE int32_t step(int32_t c) { return 13 * (c & 0xFF) - (c >> 8); }
  static PQ_DEVICE int32_t multiply(int32_t x, Factor w) { return step(product(x, w)); }
};

/// K-RED-2x, of the same paper: three digits at once, which leaves a result of 17 bits.
struct KRed2x : ScaledFactor<Fq::inverse(13 * 13)> {
  static constexpr int32_t max_input = INT32_MAX / half_q;

  static constexpr int32_t bound(int64_t input) { return 169 * 255 + (input * half_q >> 16) + 1; }

  static PQ_DEVICE int32_t multiply(int32_t x, Factor w) {
    const int32_t p = product(x, w);
    return 169 * (p & 0xFF) - 13 * static_cast<int32_t>(hw::pick_bytes(p, 0, 0x4441)) + (p >> 16);
  }
};

/// K2-RED (Bisheh-Niasar, Azarderakhsh and Mozaffari-Kermani, 2021): two steps of K-RED. The shifts
/// are arithmetic and on 32 bits, because the first step's result needs 17 signed bits even in the
/// paper's range. The result is not reduced.
struct K2Red : ScaledFactor<Fq::inverse(13 * 13)> {
  static constexpr int32_t max_input = INT32_MAX / half_q;

  static constexpr int32_t bound(int64_t input) { return 13 * 255 + (input * half_q >> 16) + 2; }

  static PQ_DEVICE int32_t multiply(int32_t x, Factor w) {
    return KRed::step(KRed::step(product(x, w)));
  }
};

using Shoup = ShoupOver<Fq>;

/// Plantard, "Efficient word size modular arithmetic" (2021), on 32-bit words. If p * q = x mod
/// 2^32, then p * q = x + k * 2^32, and k is x / scale modulo q. Storing w * q^-1 makes p in one
/// product, and p's high half is enough to find k.
struct Plantard {
  static constexpr int32_t scale = Fq::mod(-(int64_t{1} << 32));
  /// (p >> 16) * q is k * 2^16 + x / 2^16, less up to q. Adding this keeps the rest within [0,
  /// 2^16).
  static constexpr int32_t rounding = (1 << 15) + half_q;
  static constexpr int32_t max_input = (((1 << 15) - half_q - 2) << 16) / half_q;
  using Factor = hw::Fragment<1>;

  static constexpr Factor prepare(int64_t w) {
    return {static_cast<uint32_t>(Fq::centred(w * scale)) * Fq::q_inverse};
  }

  static constexpr int32_t bound(int64_t /*input*/) { return half_q; }

  static PQ_DEVICE int32_t multiply(int32_t x, Factor w) {
    return ((static_cast<int32_t>(x * w[0]) >> 16) * q + rounding) >> 16;
  }

  /// Finishes a sum of products by factors, to [0, q]. Their inputs' magnitudes sum to max_input at
  /// most. With a shift of 0, the result is left in the word's high half.
  template <unsigned shift = 16>
  static PQ_DEVICE int32_t finish_unsigned(uint32_t p) {
    hw::note(Work::multiplication);
    return static_cast<int32_t>(((p >> 16) * q + rounding) >> shift);
  }
};

using PQ_TARGET::times;

}  // namespace pqbench::PQ_TARGET::q3329
