// The reference Saber (round-3 specification, sections 2.4 and 2.5).
#pragma once

#include "base/bytes.hpp"
#include "schemes/saber/params.hpp"

namespace pqbench::saber::reference {

inline constexpr unsigned n = 256;

/// Every modulus divides 2^16, so coefficients simply wrap.
using Poly = std::array<uint16_t, n>;

/// Adds a * s, modulo x^256 + 1, term by term.
void add_product(Poly& sum, const Poly& a, const Poly& s);

/// The coins are the matrix's seed, the secret's seed, and z.
void keygen(const Params& params, ByteView coins, ByteSpan pk, ByteSpan sk);
void encaps(const Params& params, ByteView pk, ByteView coins, ByteSpan ct, ByteSpan ss);
void decaps(const Params& params, ByteView sk, ByteView ct, ByteSpan ss);

}  // namespace pqbench::saber::reference
