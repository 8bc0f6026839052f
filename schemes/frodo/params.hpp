// The twelve parameter sets of FrodoKEM: three sizes, SHAKE or AES for the matrix, and ephemeral
// (the round-3 scheme) or salted.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace pqbench::frodo {

inline constexpr unsigned n_bar = 8;
inline constexpr size_t seed_a_bytes = 16;
inline constexpr uint8_t keygen_domain = 0x5F;
inline constexpr uint8_t encaps_domain = 0x96;

/// A sample's size is the number of entries below its top 15 bits. The specification's last entry,
/// 32767, is below none, and pads the shorter tables.
using NoiseTable = std::array<uint16_t, 12>;

struct Level {
  unsigned n;
  unsigned q_bits;
  unsigned message_bits;  ///< In each entry of the 8 x 8 matrix.
  unsigned noise_range;
  NoiseTable noise_table;

  /// Of s, mu, k, the key's hash and the shared secret.
  [[nodiscard]] constexpr size_t secret_bytes() const { return size_t{n_bar} * message_bits; }
  [[nodiscard]] constexpr bool hashes_with_shake128() const { return n == 640; }

  /// Entries of an 8 x n matrix, and the bytes of `entries` packed ones.
  [[nodiscard]] constexpr unsigned strip() const { return n_bar * n; }
  [[nodiscard]] constexpr size_t packed_bytes(size_t entries) const { return entries * q_bits / 8; }
  [[nodiscard]] constexpr size_t pk_bytes() const { return seed_a_bytes + packed_bytes(strip()); }

  /// A secret key is s, the public key, S^T as 16-bit words, and the public key's hash.
  [[nodiscard]] constexpr size_t sk_matrix_offset() const { return secret_bytes() + pk_bytes(); }
  [[nodiscard]] constexpr size_t sk_hash_offset() const {
    return sk_matrix_offset() + size_t{2} * strip();
  }
  [[nodiscard]] constexpr size_t sk_bytes() const { return sk_hash_offset() + secret_bytes(); }
};

inline constexpr std::array<Level, 3> levels{{
    {640,
     15,
     2,
     12,
     {4643, 13363, 20579, 25843, 29227, 31145, 32103, 32525, 32689, 32745, 32762, 32766}},
    {976,
     16,
     3,
     10,
     {5638, 15915, 23689, 28571, 31116, 32217, 32613, 32731, 32760, 32766, 32767, 32767}},
    {1344,
     16,
     4,
     6,
     {9142, 23462, 30338, 32361, 32725, 32765, 32767, 32767, 32767, 32767, 32767, 32767}},
}};

struct Params : Level {
  bool uses_aes;
  bool is_salted;

  [[nodiscard]] std::string name() const {
    return (is_salted ? "frodokem-" : "efrodokem-") + std::to_string(n) +
           (uses_aes ? "-aes" : "-shake");
  }

  [[nodiscard]] constexpr size_t noise_seed_bytes() const {
    return secret_bytes() * (is_salted ? 2 : 1);
  }
  [[nodiscard]] constexpr size_t salt_bytes() const { return is_salted ? 2 * secret_bytes() : 0; }
  [[nodiscard]] constexpr size_t ct_salt_offset() const {
    return packed_bytes(strip() + n_bar * n_bar);
  }
  [[nodiscard]] constexpr size_t ct_bytes() const { return ct_salt_offset() + salt_bytes(); }

  /// Key generation's coins are s, the noise's seed, and z. Encapsulation's are mu and the salt.
  [[nodiscard]] constexpr size_t keygen_coin_bytes() const {
    return secret_bytes() + noise_seed_bytes() + seed_a_bytes;
  }
  [[nodiscard]] constexpr size_t encaps_coin_bytes() const { return secret_bytes() + salt_bytes(); }
};

inline std::vector<Params> parameter_sets() {
  std::vector<Params> sets;
  for (const bool is_salted : {false, true}) {
    for (const Level& level : levels) {
      sets.push_back({level, false, is_salted});
      sets.push_back({level, true, is_salted});
    }
  }
  return sets;
}

}  // namespace pqbench::frodo
