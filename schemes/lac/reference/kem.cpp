#include "schemes/lac/reference/kem.hpp"

#include <algorithm>
#include <cstdlib>

#include "schemes/common/reference/bit_fields.hpp"
#include "schemes/common/reference/polymul.hpp"
#include "schemes/common/reference/symmetric.hpp"
#include "schemes/lac/reference/bch.hpp"

namespace pqbench::lac::reference {
namespace {

using Poly = std::vector<int>;

/// AES-256 in counter mode, except that a last partial block lands near the start.
Bytes prg(ByteView seed, size_t bytes) {
  const size_t whole = bytes / 16;
  Bytes counters(16 * (whole + 1));
  for (size_t block = 0; block <= whole; ++block) {
    counters[16 * block + 15] = static_cast<uint8_t>(block);
  }
  const Bytes stream = aes_ecb(seed, counters);
  Bytes output(bytes);
  for (size_t i = 0; i < bytes; ++i) {
    output.at(i / 16 < whole ? i : whole - 1 + i % 16) = stream[i];
  }
  return output;
}

std::array<Bytes, 3> split_seed(ByteView seed) {
  const Bytes stream = prg(seed, 3 * seed_bytes);
  const auto part = [&](size_t i) {
    return Bytes(stream.data() + i * seed_bytes, stream.data() + (i + 1) * seed_bytes);
  };
  return {part(0), part(1), part(2)};
}

/// The bytes of H(seed), H(H(seed)), and so on.
class Chain {
 public:
  explicit Chain(ByteView seed) : link_(seed.begin(), seed.end()) {}

  unsigned next() {
    if (taken_ % seed_bytes == 0) {
      link_ = sha2_256({link_});
    }
    return link_[taken_++ % seed_bytes];
  }

 private:
  Bytes link_;
  size_t taken_ = 0;
};

Poly sample_uniform(const Params& params, ByteView seed) {
  Poly a = read_fields(8, prg(seed, params.n), Poly(params.n));
  Chain chain(seed);
  for (int& x : a) {
    while (x >= q) {
      x = chain.next();
    }
  }
  return a;
}

Poly sample_fixed(const Params& params, ByteView seed) {
  const Poly words = read_fields(16, prg(seed, 2 * params.weight), Poly(params.weight));
  Chain chain(seed);
  Poly s(params.n);
  for (unsigned k = 0; k < params.weight; ++k) {
    unsigned position = words[k];
    while (s[position % params.n] != 0) {
      position = chain.next();
      position += 256 * chain.next();
    }
    s[position % params.n] = k < params.weight / 2 ? 1 : -1;
  }
  return s;
}

Poly sample_narrow(const Params& params, ByteView seed) {
  const unsigned length = params.carriers();
  const Poly bits = read_fields(1, prg(seed, params.noise_bytes()), Poly(8 * params.noise_bytes()));
  Poly e(length, 1);
  for (unsigned plane = 0; plane < params.noise_planes; plane += 2) {
    for (unsigned i = 0; i < length; ++i) {
      e[i] *= bits[plane * length + i] - bits[(plane + 1) * length + i];
    }
  }
  return e;
}

Poly read_residues(const Params& params, ByteView bytes) {
  return read_fields(8, bytes, Poly(params.n));
}

/// a * s + e, as long as e.
Poly noisy_product(const Params& params, const Poly& a, const Poly& s, Poly e) {
  std::ranges::transform(e, ring_product(params.ring(), a, s), e.begin(),
                         [](int x, int y) { return modulo(x + y, q); });
  return e;
}

void encrypt(const Params& params, ByteView pk, ByteView m, ByteSpan ct) {
  const auto [r_seed, e1_seed, e2_seed] = split_seed(sha2_256({m}));
  const Poly r = sample_fixed(params, r_seed);
  const Poly a = sample_uniform(params, pk.first(seed_bytes));
  write_fields(8, noisy_product(params, a, r, sample_fixed(params, e1_seed)), ct);

  const Poly codeword = read_fields(1, bch_encode(params, m), Poly(params.code_bits()));
  Poly addend = sample_narrow(params, e2_seed);
  for (size_t i = 0; i < addend.size(); ++i) {
    addend[i] += q / 2 * codeword[i % codeword.size()];
  }
  const Poly v = noisy_product(params, read_residues(params, pk.subspan(seed_bytes)), r, addend);
  for (size_t i = 0; i < v.size(); i += 2) {
    // A low half that rounds up to 16 spills into its neighbour.
    ct[params.n + i / 2] = static_cast<uint8_t>((v[i] + 8) / 16 ^ (v[i + 1] + 8) / 16 * 16);
  }
}

Bytes decrypt(const Params& params, ByteView s, ByteView ct) {
  const Poly mask = ring_product(params.ring(), read_residues(params, ct), read_signed_bytes(s));
  const Poly v = read_fields(4, ct.subspan(params.n), Poly(params.carriers()));
  const auto u = [&](unsigned i) { return modulo(16 * v[i] - mask[i], q); };
  Poly bits(params.code_bits());
  for (unsigned k = 0; k < bits.size(); ++k) {
    bits[k] = params.repeats == 1
                  ? 62 <= u(k) && u(k) <= 187
                  : std::abs(u(k) - 125) + std::abs(u(k + params.code_bits()) - 125) <= 125;
  }
  Bytes received(params.code_bytes());
  write_fields(1, bits, received);
  return bch_decode(params, received);
}

}  // namespace

void keygen(const Params& params, ByteView coins, ByteSpan pk, ByteSpan sk) {
  const auto [a_seed, s_seed, e_seed] = split_seed(coins);
  const Poly s = sample_fixed(params, s_seed);
  std::ranges::copy(a_seed, pk.begin());
  write_fields(
      8, noisy_product(params, sample_uniform(params, a_seed), s, sample_fixed(params, e_seed)),
      pk.subspan(seed_bytes));
  write_fields(8, s, sk);
  std::ranges::copy(pk, sk.subspan(params.n).begin());
}

void encaps(const Params& params, ByteView pk, ByteView coins, ByteSpan ct, ByteSpan ss) {
  encrypt(params, pk, coins, ct);
  std::ranges::copy(sha2_256({coins, ct}), ss.begin());
}

void decaps(const Params& params, ByteView sk, ByteView ct, ByteSpan ss) {
  const ByteView s = sk.first(params.n);
  const Bytes m = decrypt(params, s, ct);
  Bytes expected(ct.size());
  encrypt(params, sk.subspan(params.n), m, expected);
  std::ranges::copy(sha2_256({std::ranges::equal(ct, expected) ? m : sha2_256({s}), ct}),
                    ss.begin());
}

}  // namespace pqbench::lac::reference
