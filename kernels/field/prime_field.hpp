// The constants of a prime field, for any NTT-friendly modulus below 2^30. They are for building
// tables at compile time: unlike a kernel, they branch and divide.
#pragma once

#include <cstdint>

#include "kernels/hw/hw.hpp"

namespace pqbench::PQ_TARGET {

constexpr int bit_reverse(unsigned x, unsigned bits) {
  unsigned reversed = 0;
  for (unsigned i = 0; i < bits; ++i) {
    reversed |= (x >> i & 1) << (bits - 1 - i);
  }
  return static_cast<int>(reversed);
}

/// The integers modulo q, where `root` has the multiplicative order `root_order`, a power of two.
template <int32_t modulus, int32_t root, unsigned root_order>
struct PrimeField {
  static_assert(modulus % 2 == 1 && modulus < 1 << 30 && (modulus - 1) % root_order == 0);
  static constexpr int32_t q = modulus;
  static constexpr unsigned order = root_order;

  static constexpr int32_t mod(int64_t x) { return static_cast<int32_t>((x % q + q) % q); }
  static constexpr int32_t centred(int64_t x) { return mod(x + q / 2) - q / 2; }

  static constexpr int32_t power(int64_t base, unsigned exponent) {
    int32_t result = 1;
    for (base = mod(base); exponent != 0; exponent /= 2, base = mod(base * base)) {
      result = exponent % 2 == 1 ? mod(result * base) : result;
    }
    return result;
  }

  static constexpr int32_t inverse(int64_t x) { return power(x, q - 2); }

  /// Any power of the root of unity.
  static constexpr int32_t zeta(int exponent) {
    return power(root, static_cast<unsigned>(exponent) % root_order);
  }

  /// The least multiple of q that is no less than x.
  static constexpr int64_t round_up_to_q(int64_t x) { return (x + q - 1) / q * q; }

  /// q^-1 mod 2^32. Each step of Newton's iteration doubles the number of correct bits.
  static constexpr uint32_t q_inverse = [] {
    uint32_t x = 1;
    for (int step = 0; step < 5; ++step) {
      x *= 2 - modulus * x;
    }
    return x;
  }();
};

/// Shoup's product by a constant w: Barrett's, with the quotient w / q stored beside w. It takes
/// any 32-bit input, so it serves any of these fields. reductions.hpp has its interface.
template <class Field>
struct ShoupOver {
  static constexpr int32_t scale = 1;
  static constexpr int32_t max_input = INT32_MAX;
  using Factor = hw::Fragment<2>;

  static constexpr Factor prepare(int64_t w) {
    const int64_t centred = Field::centred(w);
    return {static_cast<uint32_t>(centred),
            static_cast<uint32_t>(centred * (int64_t{1} << 32) / Field::q)};
  }

  static constexpr int32_t bound(int64_t input) { return Field::q + 1 + (input * Field::q >> 32); }

  static PQ_DEVICE int32_t multiply(int32_t x, Factor w) {
    const uint32_t quotient = hw::multiply_high_signed(x, static_cast<int32_t>(w[1]));
    return static_cast<int32_t>(x * w[0] - quotient * Field::q);
  }
};

}  // namespace pqbench::PQ_TARGET
