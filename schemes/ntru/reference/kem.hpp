// The reference NTRU-HPS and NTRU-HRSS (round-3 specification, sections 1.8 to 1.12).
#pragma once

#include <optional>

#include "base/bytes.hpp"
#include "schemes/ntru/params.hpp"

namespace pqbench::ntru::reference {

/// n coefficients. Those of a ternary polynomial are -1, 0 and 1.
using Poly = std::vector<int>;

struct Plaintext {
  Poly r;
  Poly m;
};

Plaintext sample_plaintext(const Params& params, ByteView coins);
void encrypt(const Params& params, ByteView pk, const Plaintext& plaintext, ByteSpan ct);

/// The packed r and m, or nothing if the ciphertext is rejected.
std::optional<Bytes> decrypt(const Params& params, ByteView sk, ByteView ct);

/// The coins are the samplers' bytes, and z.
void keygen(const Params& params, ByteView coins, ByteSpan pk, ByteSpan sk);
void encaps(const Params& params, ByteView pk, ByteView coins, ByteSpan ct, ByteSpan ss);
void decaps(const Params& params, ByteView sk, ByteView ct, ByteSpan ss);

}  // namespace pqbench::ntru::reference
