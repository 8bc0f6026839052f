// The parameter sets of round-3 Saber.
#pragma once

#include <array>
#include <cstddef>

namespace pqbench::saber {

inline constexpr size_t seed_bytes = 32;
inline constexpr unsigned q_bits = 13;
inline constexpr unsigned p_bits = 10;

struct Params {
  const char* name;
  unsigned l;
  unsigned mu;      ///< Secrets lie within +-mu / 2.
  unsigned t_bits;  ///< Of each coefficient that carries the message.

  /// What makes a right shift round, in encryption and in decryption.
  static constexpr int h1 = 1 << (q_bits - p_bits - 1);
  [[nodiscard]] constexpr int h2() const {
    return (1 << (p_bits - 2)) - (1 << (p_bits - 1 - t_bits)) + h1;
  }

  [[nodiscard]] constexpr size_t vector_bytes(unsigned bits) const { return size_t{32} * bits * l; }
  [[nodiscard]] constexpr size_t matrix_bytes() const { return l * vector_bytes(q_bits); }
  [[nodiscard]] constexpr size_t pk_bytes() const { return vector_bytes(p_bits) + seed_bytes; }
  [[nodiscard]] constexpr size_t ct_bytes() const {
    return vector_bytes(p_bits) + size_t{32} * t_bits;
  }

  /// A secret key is s, the public key, its hash, and z.
  [[nodiscard]] constexpr size_t sk_pk_offset() const { return vector_bytes(q_bits); }
  [[nodiscard]] constexpr size_t sk_hash_offset() const { return sk_pk_offset() + pk_bytes(); }
  [[nodiscard]] constexpr size_t sk_z_offset() const { return sk_hash_offset() + seed_bytes; }
  [[nodiscard]] constexpr size_t sk_bytes() const { return sk_z_offset() + seed_bytes; }
};

inline constexpr std::array<Params, 3> parameter_sets{
    {{"lightsaber", 2, 10, 3}, {"saber", 3, 8, 4}, {"firesaber", 4, 6, 6}}};

}  // namespace pqbench::saber
