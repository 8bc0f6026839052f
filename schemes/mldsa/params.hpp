// The parameter sets of ML-DSA (FIPS 204, section 4), and the layouts of its keys and signatures.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace pqbench::mldsa {

inline constexpr int32_t modulus = 8380417;
inline constexpr size_t seed_bytes = 32;  ///< Of xi, rho, K and rnd.
inline constexpr size_t hash_bytes = 64;  ///< Of rho', rho'', tr and mu.
inline constexpr unsigned t0_bits = 13;
inline constexpr unsigned t1_bits = 10;

/// A polynomial at so many bits a coefficient.
constexpr size_t packed_bytes(unsigned bits) { return size_t{32} * bits; }

struct Params {
  unsigned k;
  unsigned l;
  int32_t eta;
  unsigned tau;
  int32_t gamma1;
  int32_t gamma2;
  unsigned omega;
  unsigned commitment_bytes;  ///< Of c-tilde.

  [[nodiscard]] constexpr int32_t beta() const { return static_cast<int32_t>(tau) * eta; }
  /// How many values HighBits takes.
  [[nodiscard]] constexpr int32_t high_values() const { return (modulus - 1) / (2 * gamma2); }

  [[nodiscard]] constexpr unsigned s_bits() const { return std::bit_width(2U * eta); }
  [[nodiscard]] constexpr unsigned z_bits() const { return std::bit_width(2U * gamma1 - 1); }
  [[nodiscard]] constexpr unsigned w1_bits() const { return std::bit_width(high_values() - 1U); }

  /// pk = rho || t1.
  [[nodiscard]] constexpr size_t pk_bytes() const { return seed_bytes + k * packed_bytes(t1_bits); }

  /// sk = rho || K || tr || s1 || s2 || t0.
  static constexpr size_t sk_key_offset = seed_bytes;
  static constexpr size_t sk_tr_offset = 2 * seed_bytes;
  static constexpr size_t sk_s_offset = sk_tr_offset + hash_bytes;
  [[nodiscard]] constexpr size_t sk_t0_offset() const {
    return sk_s_offset + (l + k) * packed_bytes(s_bits());
  }
  [[nodiscard]] constexpr size_t sk_bytes() const {
    return sk_t0_offset() + k * packed_bytes(t0_bits);
  }

  /// signature = c-tilde || z || h.
  [[nodiscard]] constexpr size_t hint_offset() const {
    return commitment_bytes + l * packed_bytes(z_bits());
  }
  [[nodiscard]] constexpr size_t signature_bytes() const { return hint_offset() + omega + k; }
};

struct ParameterSet : Params {
  const char* name;
};

inline constexpr std::array<ParameterSet, 3> parameter_sets{{
    {{4, 4, 2, 39, 1 << 17, (modulus - 1) / 88, 80, 32}, "ml-dsa-44"},
    {{6, 5, 4, 49, 1 << 19, (modulus - 1) / 32, 55, 48}, "ml-dsa-65"},
    {{8, 7, 2, 60, 1 << 19, (modulus - 1) / 32, 75, 64}, "ml-dsa-87"},
}};

}  // namespace pqbench::mldsa
