// The kinds of product that NTRU and LAC make.
#pragma once

#include <cstdint>

namespace pqbench {

/// What the key's polynomial is, and then what the item's is. A full one holds residues, and a
/// small one signed bytes. Digits are 0, 1 and 2, and their product's sums are kept whole.
enum class Operands : uint8_t { full_by_small, small_by_full, ternary_by_digits, full_by_full };

}  // namespace pqbench
