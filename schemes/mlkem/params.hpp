// The parameter sets of ML-KEM (FIPS 203, section 8) and of round-3 Kyber (version 3.02).
#pragma once

#include <array>
#include <cstddef>

namespace pqbench::mlkem {

inline constexpr size_t seed_bytes = 32;

/// What the two standards share: all that the inner encryption scheme depends on.
struct Sizes {
  unsigned k;
  unsigned eta1;
  unsigned du;
  unsigned dv;
  static constexpr unsigned eta2 = 2;

  /// A vector at 12 bits a coefficient, which is also the inner decryption key.
  [[nodiscard]] constexpr size_t vector_bytes() const { return size_t{384} * k; }
  [[nodiscard]] constexpr size_t pk_bytes() const { return vector_bytes() + seed_bytes; }
  [[nodiscard]] constexpr size_t ct_bytes() const { return size_t{32} * (du * k + dv); }

  /// A decapsulation key is the inner key, the encapsulation key, its hash, and z.
  [[nodiscard]] constexpr size_t sk_pk_offset() const { return vector_bytes(); }
  [[nodiscard]] constexpr size_t sk_hash_offset() const { return sk_pk_offset() + pk_bytes(); }
  [[nodiscard]] constexpr size_t sk_z_offset() const { return sk_hash_offset() + seed_bytes; }
  [[nodiscard]] constexpr size_t sk_bytes() const { return sk_z_offset() + seed_bytes; }
};

constexpr Sizes sizes_for(unsigned k) {
  return {.k = k, .eta1 = k == 2 ? 3U : 2U, .du = k == 4 ? 11U : 10U, .dv = k == 4 ? 5U : 4U};
}

struct Params : Sizes {
  const char* name;
  bool round3;  ///< Kyber: no k in G(d), a hashed message, a hashed secret, and no input checks.
};

inline constexpr std::array<Params, 6> parameter_sets{{
    {sizes_for(2), "ml-kem-512", false},
    {sizes_for(3), "ml-kem-768", false},
    {sizes_for(4), "ml-kem-1024", false},
    {sizes_for(2), "kyber-512", true},
    {sizes_for(3), "kyber-768", true},
    {sizes_for(4), "kyber-1024", true},
}};

/// The pairs of transforms in `ntt-chain`, and the products in `reduce` and in `matvec-chain`.
inline constexpr unsigned transform_chain_links = 32;
inline constexpr unsigned product_chain_links = 64;
inline constexpr unsigned matvec_chain_links = 32;

/// Buffers of the inner scheme.
namespace inner {
inline constexpr const char* d = "d";
inline constexpr const char* sk = "pke_sk";
inline constexpr const char* m = "m";
inline constexpr const char* r = "r";
}  // namespace inner

}  // namespace pqbench::mlkem
