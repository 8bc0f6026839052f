// The reference FrodoKEM. The ephemeral scheme is the salted one with an empty salt and a shorter
// seed.
#pragma once

#include "base/bytes.hpp"
#include "schemes/frodo/params.hpp"

namespace pqbench::frodo::reference {

/// Row by row. Both moduli divide 2^16, so entries simply wrap.
using Matrix = std::vector<uint16_t>;

/// 16-bit little-endian words.
Matrix read_words(ByteView bytes);

/// Adds the product of a matrix with `inner` columns and one with `inner` rows.
void add_product(std::span<uint16_t> sum, std::span<const uint16_t> left,
                 std::span<const uint16_t> right, size_t inner);

void keygen(const Params& params, ByteView coins, ByteSpan pk, ByteSpan sk);
void encaps(const Params& params, ByteView pk, ByteView coins, ByteSpan ct, ByteSpan ss);
void decaps(const Params& params, ByteView sk, ByteView ct, ByteSpan ss);

}  // namespace pqbench::frodo::reference
