#include "schemes/saber/reference/kem.hpp"

#include <algorithm>
#include <bit>

#include "schemes/common/reference/bit_fields.hpp"
#include "schemes/common/reference/symmetric.hpp"

namespace pqbench::saber::reference {
namespace {

using Vector = std::vector<Poly>;

Vector unpack(unsigned bits, ByteView bytes, unsigned count) {
  Vector polys(count);
  for (unsigned i = 0; i < count; ++i) {
    polys[i] = read_fields<Poly>(bits, poly_at(bytes, bits, i));
  }
  return polys;
}

Vector generate_secret(const Params& params, ByteView seed) {
  Vector s = unpack(params.mu, shake128({seed}, params.vector_bytes(params.mu)), params.l);
  const unsigned half = 1U << params.mu / 2;
  for (Poly& poly : s) {
    for (uint16_t& x : poly) {
      x = std::popcount(x % half) - std::popcount(x / half);
    }
  }
  return s;
}

Poly inner_product(const Vector& b, const Vector& s) {
  Poly sum{};
  for (size_t j = 0; j < s.size(); ++j) {
    add_product(sum, b[j], s[j]);
  }
  return sum;
}

/// Packs the rounded product of the seed's matrix, or of its transpose, with s.
void round_product(const Params& params, ByteView seed, bool transposed, const Vector& s,
                   ByteSpan packed) {
  const unsigned l = params.l;
  const Vector a = unpack(q_bits, shake128({seed}, params.matrix_bytes()), l * l);
  for (unsigned i = 0; i < l; ++i) {
    Poly b{};
    for (unsigned j = 0; j < l; ++j) {
      add_product(b, a[transposed ? j * l + i : i * l + j], s[j]);
    }
    for (uint16_t& x : b) {
      x = (x + Params::h1) >> (q_bits - p_bits);
    }
    write_fields(p_bits, b, poly_at(packed, p_bits, i));
  }
}

void encrypt(const Params& params, ByteView pk, ByteView m, ByteView seed, ByteSpan ct) {
  const Vector s = generate_secret(params, seed);
  round_product(params, pk.last(seed_bytes), false, s, ct);
  Poly v = inner_product(unpack(p_bits, pk, params.l), s);
  const auto message = read_fields<Poly>(1, m);
  for (unsigned i = 0; i < n; ++i) {
    v[i] = (v[i] + Params::h1 - (message[i] << (p_bits - 1))) >> (p_bits - params.t_bits);
  }
  write_fields(params.t_bits, v, ct.subspan(params.vector_bytes(p_bits)));
}

Bytes decrypt(const Params& params, ByteView sk, ByteView ct) {
  Poly v = inner_product(unpack(p_bits, ct, params.l), unpack(q_bits, sk, params.l));
  const auto c = read_fields<Poly>(params.t_bits, ct.subspan(params.vector_bytes(p_bits)));
  for (unsigned i = 0; i < n; ++i) {
    v[i] = (v[i] + params.h2() - (c[i] << (p_bits - params.t_bits))) >> (p_bits - 1);
  }
  Bytes m(seed_bytes);
  write_fields(1, v, m);
  return m;
}

/// Encrypts m under the coins that it derives, and gives the key that goes with them.
Bytes encrypt_derived(const Params& params, ByteView pk, ByteView pk_hash, ByteView m,
                      ByteSpan ct) {
  Bytes derived = sha3_512({m, pk_hash});
  encrypt(params, pk, m, ByteView(derived).last(seed_bytes), ct);
  derived.resize(seed_bytes);
  return derived;
}

}  // namespace

void add_product(Poly& sum, const Poly& a, const Poly& s) {
  std::array<uint16_t, 2 * n> whole{};
  for (size_t i = 0; i < n; ++i) {
    for (size_t j = 0; j < n; ++j) {
      whole[i + j] += unsigned{a[i]} * s[j];
    }
  }
  for (unsigned i = 0; i < n; ++i) {
    sum[i] += whole[i] - whole[n + i];
  }
}

void keygen(const Params& params, ByteView coins, ByteSpan pk, ByteSpan sk) {
  const Bytes matrix_seed = shake128({coins.first(seed_bytes)}, seed_bytes);
  const Vector s = generate_secret(params, coins.subspan(seed_bytes, seed_bytes));
  round_product(params, matrix_seed, true, s, pk);
  std::ranges::copy(matrix_seed, pk.last(seed_bytes).begin());
  for (unsigned j = 0; j < params.l; ++j) {
    write_fields(q_bits, s[j], poly_at(sk, q_bits, j));
  }
  std::ranges::copy(pk, sk.subspan(params.sk_pk_offset()).begin());
  std::ranges::copy(sha3_256({pk}), sk.subspan(params.sk_hash_offset()).begin());
  std::ranges::copy(coins.last(seed_bytes), sk.subspan(params.sk_z_offset()).begin());
}

void encaps(const Params& params, ByteView pk, ByteView coins, ByteSpan ct, ByteSpan ss) {
  const Bytes key = encrypt_derived(params, pk, sha3_256({pk}), sha3_256({coins}), ct);
  std::ranges::copy(sha3_256({key, sha3_256({ct})}), ss.begin());
}

void decaps(const Params& params, ByteView sk, ByteView ct, ByteSpan ss) {
  Bytes again(ct.size());
  const Bytes key = encrypt_derived(params, sk.subspan(params.sk_pk_offset(), params.pk_bytes()),
                                    sk.subspan(params.sk_hash_offset(), seed_bytes),
                                    decrypt(params, sk, ct), again);
  const ByteView chosen = std::ranges::equal(ct, again) ? ByteView(key) : sk.last(seed_bytes);
  std::ranges::copy(sha3_256({chosen, sha3_256({ct})}), ss.begin());
}

}  // namespace pqbench::saber::reference
