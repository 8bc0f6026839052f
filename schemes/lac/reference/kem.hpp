// The reference LAC: the KEM of the authors' round-2 code, with the two quirks that change its
// output (docs/ntru-and-lac.md).
#pragma once

#include "base/bytes.hpp"
#include "schemes/lac/params.hpp"

namespace pqbench::lac::reference {

void keygen(const Params& params, ByteView coins, ByteSpan pk, ByteSpan sk);
void encaps(const Params& params, ByteView pk, ByteView coins, ByteSpan ct, ByteSpan ss);
void decaps(const Params& params, ByteView sk, ByteView ct, ByteSpan ss);

}  // namespace pqbench::lac::reference
