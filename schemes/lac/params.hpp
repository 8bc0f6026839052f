// The parameter sets of round-2 LAC.
#pragma once

#include <array>

#include "base/product_form.hpp"

namespace pqbench::lac {

inline constexpr size_t seed_bytes = 32;
inline constexpr int q = 251;

struct Params {
  const char* name;
  unsigned n;
  unsigned weight;        ///< How many coefficients of s, e, r and e1 are not zero.
  unsigned noise_planes;  ///< Random bits that make a coefficient of e2.
  unsigned t;             ///< Errors that the BCH code corrects.
  unsigned repeats;       ///< How many coefficients carry each bit of a codeword.

  [[nodiscard]] constexpr ProductForm ring() const { return {n, q, Structure::negacyclic}; }

  [[nodiscard]] constexpr unsigned code_bits() const { return 256 + 9 * t; }
  /// In memory, a codeword fills whole words.
  [[nodiscard]] constexpr size_t code_bytes() const { return round_up(code_bits(), 32) / 8; }
  /// The length of c2 in coefficients.
  [[nodiscard]] constexpr unsigned carriers() const { return repeats * code_bits(); }
  [[nodiscard]] constexpr unsigned noise_bytes() const { return noise_planes * carriers() / 8; }

  [[nodiscard]] constexpr size_t pk_bytes() const { return seed_bytes + n; }
  [[nodiscard]] constexpr size_t sk_bytes() const { return n + pk_bytes(); }
  [[nodiscard]] constexpr size_t ct_bytes() const { return n + carriers() / 2; }
};

inline constexpr std::array<Params, 3> parameter_sets{{{"lac-128", 512, 256, 2, 16, 1},
                                                       {"lac-192", 1024, 256, 4, 8, 1},
                                                       {"lac-256", 1024, 512, 2, 16, 2}}};

}  // namespace pqbench::lac
