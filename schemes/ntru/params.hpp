// The parameter sets of round-3 NTRU.
#pragma once

#include <array>

#include "base/product_form.hpp"

namespace pqbench::ntru {

inline constexpr size_t key_bytes = 32;

struct Params {
  const char* name;
  unsigned n;
  unsigned q_bits;
  bool is_hrss = false;

  [[nodiscard]] constexpr unsigned q() const { return 1U << q_bits; }
  [[nodiscard]] constexpr ProductForm ring() const { return {n, q(), Structure::cyclic}; }

  /// How many coefficients of HPS's g and m are not zero.
  [[nodiscard]] constexpr unsigned weight() const { return q() / 8 - 2; }

  [[nodiscard]] constexpr size_t ternary_bytes() const { return divide_up(n - 1, 5); }
  /// Of a public key, and of a ciphertext.
  [[nodiscard]] constexpr size_t packed_bytes() const { return divide_up((n - 1) * q_bits, 8); }
  [[nodiscard]] constexpr size_t sampling_bytes() const {
    return n - 1 + (is_hrss ? n - 1 : 30 * (n - 1) / 8);
  }

  /// A secret key is f, its inverse modulo 3, the inverse of h, and z.
  [[nodiscard]] constexpr size_t sk_h_offset() const { return 2 * ternary_bytes(); }
  [[nodiscard]] constexpr size_t sk_z_offset() const { return sk_h_offset() + packed_bytes(); }
  [[nodiscard]] constexpr size_t sk_bytes() const { return sk_z_offset() + key_bytes; }
};

inline constexpr std::array<Params, 4> parameter_sets{{{"ntruhps2048509", 509, 11},
                                                       {"ntruhps2048677", 677, 11},
                                                       {"ntruhps4096821", 821, 12},
                                                       {"ntruhrss701", 701, 13, true}}};

/// The buffers of the inner encryption scheme.
namespace inner {
/// Signed bytes, padded like any small operand.
inline constexpr const char* r = "r";
inline constexpr const char* m = "m";
/// r and m packed, or zeros if the ciphertext is rejected.
inline constexpr const char* message = "message";
/// One byte: 1 if the ciphertext is rejected.
inline constexpr const char* ct_status = "ct_status";
}  // namespace inner

}  // namespace pqbench::ntru
