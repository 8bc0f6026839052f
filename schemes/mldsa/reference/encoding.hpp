// Keys and signatures as bytes (FIPS 204, sections 7.1 and 7.2).
#pragma once

#include "base/bytes.hpp"
#include "schemes/mldsa/reference/ring.hpp"

namespace pqbench::mldsa::reference {

struct PublicKey {
  Bytes rho;
  Vector t1;
};

struct PrivateKey {
  Bytes rho;
  Bytes key;  ///< K.
  Bytes tr;
  Vector s1;
  Vector s2;
  Vector t0;
};

struct Signature {
  Bytes commitment;  ///< c-tilde.
  Vector z;
  Vector h;
};

/// What a signature of the right size must pass.
enum class Check : uint8_t {
  total_within_omega,
  totals_rise,
  positions_rise,
  zero_padding,
  z_norm,
  commitment,
};

/// Algorithm 19: each coefficient is `top` less a field of so many bits.
Vector bit_unpack(ByteView bytes, unsigned bits, int32_t top);

Bytes pk_encode(const PublicKey& pk);
PublicKey pk_decode(ByteView pk);
Bytes sk_encode(const Params& params, const PrivateKey& sk);
PrivateKey sk_decode(const Params& params, ByteView sk);
Bytes w1_encode(const Params& params, const Vector& w1);

/// The hint has at most omega ones.
Bytes sig_encode(const Params& params, const Signature& signature);

/// Where the standard gives up on a malformed hint, this adds to `failed` and reads on, so that a
/// test can tell that nothing else is wrong.
Signature sig_decode(const Params& params, ByteView signature, std::vector<Check>& failed);

}  // namespace pqbench::mldsa::reference
