#include "schemes/mlkem/reference/kem.hpp"

#include <algorithm>

#include "schemes/common/reference/bit_fields.hpp"
#include "schemes/common/reference/symmetric.hpp"
#include "schemes/mlkem/reference/ring.hpp"

namespace pqbench::mlkem::reference {
namespace {

using Vector = std::vector<Poly>;

Bytes H(ByteView message) { return sha3_256({message}); }
Bytes J(Parts message) { return shake256(message, seed_bytes); }

std::pair<Bytes, Bytes> G(Parts message) {
  const Bytes digest = sha3_512(message);
  return {{digest.begin(), digest.begin() + seed_bytes},
          {digest.begin() + seed_bytes, digest.end()}};
}

/// Successive noise polynomials from one seed.
class Noise {
 public:
  explicit Noise(ByteView seed) : seed_(seed) {}

  Poly next(unsigned eta) {
    return sample_poly_cbd(eta, shake256({seed_, std::array{nonce_++}}, size_t{64} * eta));
  }

  Vector next_transformed(unsigned eta, unsigned k) {
    Vector vector(k);
    std::ranges::generate(vector, [&] { return ntt(next(eta)); });
    return vector;
  }

 private:
  ByteView seed_;
  uint8_t nonce_ = 0;
};

template <class Row>
Poly dot(Row row, const Vector& vector) {
  Poly sum{};
  for (unsigned j = 0; j < vector.size(); ++j) {
    sum = sum + multiply_ntts(row(j), vector[j]);
  }
  return sum;
}

}  // namespace

/// Algorithm 13.
void pke_keygen(const Params& params, ByteView d, ByteSpan ek, ByteSpan dk) {
  const auto seeds = params.round3 ? G({d}) : G({d, std::array{static_cast<uint8_t>(params.k)}});
  const ByteView rho = seeds.first;
  Noise noise(seeds.second);
  const Vector s = noise.next_transformed(params.eta1, params.k);
  const Vector e = noise.next_transformed(params.eta1, params.k);
  for (unsigned i = 0; i < params.k; ++i) {
    const Poly t = dot([&](unsigned j) { return sample_ntt(rho, j, i); }, s) + e[i];
    byte_encode(12, t, poly_at(ek, 12, i));
    byte_encode(12, s[i], poly_at(dk, 12, i));
  }
  std::ranges::copy(rho, ek.last(seed_bytes).begin());
}

/// Algorithm 14.
void pke_encrypt(const Params& params, ByteView ek, ByteView m, ByteView r, ByteSpan c) {
  const ByteView rho = ek.last(seed_bytes);
  Noise noise(r);
  const Vector y = noise.next_transformed(params.eta1, params.k);
  for (unsigned i = 0; i < params.k; ++i) {
    const Poly u = inverse_ntt(dot([&](unsigned j) { return sample_ntt(rho, i, j); }, y)) +
                   noise.next(Sizes::eta2);
    byte_encode(params.du, compress(params.du, u), poly_at(c, params.du, i));
  }
  const Poly mu = decompress(1, byte_decode(1, m));
  const Poly v =
      inverse_ntt(dot([&](unsigned j) { return byte_decode(12, poly_at(ek, 12, j)); }, y)) +
      noise.next(Sizes::eta2) + mu;
  byte_encode(params.dv, compress(params.dv, v), c.last(size_t{32} * params.dv));
}

/// Algorithm 15.
void pke_decrypt(const Params& params, ByteView dk, ByteView c, ByteSpan m) {
  Vector u(params.k);
  for (unsigned i = 0; i < params.k; ++i) {
    u[i] = ntt(decompress(params.du, byte_decode(params.du, poly_at(c, params.du, i))));
  }
  const Poly v = decompress(params.dv, byte_decode(params.dv, c.last(size_t{32} * params.dv)));
  const Poly w =
      v - inverse_ntt(dot([&](unsigned j) { return byte_decode(12, poly_at(dk, 12, j)); }, u));
  byte_encode(1, compress(1, w), m);
}

/// Algorithm 16.
void keygen(const Params& params, ByteView coins, ByteSpan ek, ByteSpan dk) {
  pke_keygen(params, coins.first(seed_bytes), ek, dk);
  std::ranges::copy(ek, dk.subspan(params.sk_pk_offset()).begin());
  std::ranges::copy(H(ek), dk.subspan(params.sk_hash_offset()).begin());
  std::ranges::copy(coins.last(seed_bytes), dk.subspan(params.sk_z_offset()).begin());
}

Derived derive(const Params& params, ByteView ek, ByteView coins) {
  const Bytes m = params.round3 ? H(coins) : Bytes(coins.begin(), coins.end());
  const auto [key, r] = G({m, H(ek)});
  return {m, key, r};
}

/// Algorithm 17.
void encaps(const Params& params, ByteView ek, ByteView coins, ByteSpan c, ByteSpan key) {
  const Derived derived = derive(params, ek, coins);
  pke_encrypt(params, ek, derived.m, derived.r, c);
  std::ranges::copy(params.round3 ? J({derived.key, H(c)}) : derived.key, key.begin());
}

/// Algorithm 18.
void decaps(const Params& params, ByteView dk, ByteView c, ByteSpan key) {
  const ByteView ek = dk.subspan(params.sk_pk_offset(), params.pk_bytes());
  const ByteView h = dk.subspan(params.sk_hash_offset(), seed_bytes);
  const ByteView z = dk.last(seed_bytes);
  Bytes m(seed_bytes);
  pke_decrypt(params, dk, c, m);
  const auto [candidate, r] = G({m, h});
  Bytes again(c.size());
  pke_encrypt(params, ek, m, r, again);
  const bool accepted = std::ranges::equal(c, again);
  if (params.round3) {
    std::ranges::copy(J({accepted ? ByteView(candidate) : z, H(c)}), key.begin());
  } else {
    const Bytes rejection = J({z, c});
    std::ranges::copy(accepted ? candidate : rejection, key.begin());
  }
}

/// Section 7.2.
bool passes_modulus_check(const Params& params, ByteView ek) {
  Bytes again(params.vector_bytes());
  for (unsigned i = 0; i < params.k; ++i) {
    byte_encode(12, byte_decode(12, poly_at(ek, 12, i)), poly_at(ByteSpan(again), 12, i));
  }
  return std::ranges::equal(again, ek.first(again.size()));
}

/// Section 7.3.
bool passes_hash_check(const Params& params, ByteView dk) {
  return std::ranges::equal(H(dk.subspan(params.sk_pk_offset(), params.pk_bytes())),
                            dk.subspan(params.sk_hash_offset(), seed_bytes));
}

}  // namespace pqbench::mlkem::reference
