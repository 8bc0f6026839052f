// The reference ML-KEM (FIPS 203, sections 5 to 7) and round-3 Kyber. Inputs have the right
// lengths.
#pragma once

#include "base/bytes.hpp"
#include "schemes/mlkem/params.hpp"

namespace pqbench::mlkem::reference {

void pke_keygen(const Params& params, ByteView d, ByteSpan ek, ByteSpan dk);
void pke_encrypt(const Params& params, ByteView ek, ByteView m, ByteView r, ByteSpan c);
void pke_decrypt(const Params& params, ByteView dk, ByteView c, ByteSpan m);

/// What encapsulation derives from its coins and the key, on the way to the ciphertext.
struct Derived {
  Bytes m;
  Bytes key;
  Bytes r;
};
Derived derive(const Params& params, ByteView ek, ByteView coins);

/// The coins are d, then z.
void keygen(const Params& params, ByteView coins, ByteSpan ek, ByteSpan dk);
void encaps(const Params& params, ByteView ek, ByteView coins, ByteSpan c, ByteSpan key);
void decaps(const Params& params, ByteView dk, ByteView c, ByteSpan key);

bool passes_modulus_check(const Params& params, ByteView ek);
bool passes_hash_check(const Params& params, ByteView dk);

}  // namespace pqbench::mlkem::reference
