// What a full-size operand of NTRU, LAC or TensorCrypto's standalone products stands for.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/sizes.hpp"

namespace pqbench {

enum class Structure : uint8_t {
  cyclic,      ///< A polynomial modulo x^n - 1.
  negacyclic,  ///< A polynomial modulo x^n + 1.
  dense,       ///< An n x n matrix, which multiplies row vectors from the right.
};

struct ProductForm {
  unsigned n;
  unsigned q;
  Structure structure;

  /// In memory, zeros follow a polynomial or a row up to this length, which keeps it aligned.
  [[nodiscard]] constexpr unsigned padded() const { return round_up(n, 16); }

  /// A residue takes one byte or two. A small coefficient is always one signed byte.
  [[nodiscard]] constexpr unsigned residue_bytes() const { return q <= 256 ? 1 : 2; }
  [[nodiscard]] constexpr size_t full_bytes() const { return size_t{residue_bytes()} * padded(); }
};

}  // namespace pqbench
