#include "schemes/ntru/reference/kem.hpp"

#include <algorithm>
#include <numeric>

#include "schemes/common/reference/bit_fields.hpp"
#include "schemes/common/reference/polymul.hpp"
#include "schemes/common/reference/symmetric.hpp"

namespace pqbench::ntru::reference {
namespace {

template <class Function>
Poly map(Poly a, Function function) {
  std::ranges::transform(a, a.begin(), function);
  return a;
}

Poly add(Poly a, int factor, const Poly& b) {
  std::ranges::transform(a, b, a.begin(), [=](int x, int y) { return x + factor * y; });
  return a;
}

Poly centred(const Poly& a, int q) {
  return map(a, [q](int x) { return modulo(x + q / 2, q) - q / 2; });
}

/// Modulo q and Phi = 1 + x + ... + x^(n - 1), centred.
Poly reduce(const Poly& a, int q) {
  return centred(map(a, [&](int x) { return x - a.back(); }), q);
}

Poly multiply(const Params& params, const Poly& a, const Poly& b) {
  return ring_product(params.ring(), a, b);
}

Poly times_x_minus_1(const Poly& a) {
  Poly shifted = a;
  std::ranges::rotate(shifted, shifted.end() - 1);
  return add(shifted, -1, a);
}

/// The inverse modulo p and Phi, for p = 2 or 3, by the extended Euclidean algorithm.
template <uint8_t p>
Poly invert(const Poly& a) {
  /// Modulo Phi, `remainder` is `factor` times a. Its last coefficient is not zero.
  struct Row {
    Bytes remainder;
    Bytes factor;

    void trim() {
      while (!remainder.empty() && remainder.back() == 0) {
        remainder.pop_back();
      }
    }
  };
  const auto add_shifted = [](Bytes& to, const Bytes& from, uint8_t times, size_t shift) {
    std::transform(to.begin() + shift, to.end(), from.begin(), to.begin() + shift,
                   [=](uint8_t x, uint8_t y) { return static_cast<uint8_t>(x + times * y) % p; });
  };

  const Poly residues = map(reduce(a, p), [](int x) { return modulo(x, p); });
  Row longer{Bytes(a.size(), 1), Bytes(a.size())};
  Row shorter{{residues.begin(), residues.end()}, Bytes(a.size())};
  shorter.factor[0] = 1;
  shorter.trim();
  while (shorter.remainder.size() > 1) {
    // Every unit is its own inverse.
    const uint8_t times = p - longer.remainder.back() * shorter.remainder.back() % p;
    const size_t shift = longer.remainder.size() - shorter.remainder.size();
    add_shifted(longer.remainder, shorter.remainder, times, shift);
    add_shifted(longer.factor, shorter.factor, times, shift);
    longer.trim();
    if (longer.remainder.size() < shorter.remainder.size()) {
      std::swap(longer, shorter);
    }
  }
  const int unit = shorter.remainder.empty() ? 0 : shorter.remainder[0];
  return reduce(
      map({shorter.factor.begin(), shorter.factor.end()}, [=](int x) { return x * unit; }), p);
}

/// Modulo q and Phi. Each Newton step doubles the bits that are right.
Poly invert_modulo_q(const Params& params, const Poly& a) {
  Poly v = invert<2>(a);
  for (unsigned bits = 1; bits < params.q_bits; bits *= 2) {
    Poly correction = map(multiply(params, a, v), std::negate());
    correction[0] += 2;
    v = multiply(params, v, correction);
  }
  return v;
}

Poly lift(const Params& params, const Poly& m) {
  if (!params.is_hrss) {
    return m;
  }
  // m + k Phi is a multiple of x - 1 modulo 3 for one k, and long division gives the quotient.
  int k = 0;
  while (std::reduce(m.begin(), m.end(), k * static_cast<int>(params.n)) % 3 != 0) {
    ++k;
  }
  Poly quotient(params.n);
  for (unsigned i = params.n - 1; i > 0; --i) {
    quotient[i - 1] = quotient[i] + m[i] + k;
  }
  return times_x_minus_1(centred(quotient, 3));
}

Poly sample_iid(const Params& params, ByteView bytes) {
  Poly v(params.n);
  std::ranges::copy(bytes.first(params.n - 1), v.begin());
  return centred(v, 3);
}

Poly sample_iid_plus(const Params& params, ByteView bytes) {
  Poly v = sample_iid(params, bytes);
  if (std::inner_product(v.begin() + 1, v.end(), v.begin(), 0) < 0) {
    for (size_t i = 0; i < v.size(); i += 2) {
      v[i] = -v[i];
    }
  }
  return v;
}

Poly sample_fixed_type(const Params& params, ByteView bytes) {
  Poly words = read_fields(30, bytes, Poly(params.n - 1));
  for (unsigned i = 0; i < words.size(); ++i) {
    words[i] = words[i] << 2 | (i < params.weight() ? 1 + i / (params.weight() / 2) : 0);
  }
  std::ranges::sort(words);
  words.push_back(0);
  return centred(map(words, [](int word) { return word & 3; }), 3);
}

void pack_ternary(const Poly& a, ByteSpan bytes) {
  std::ranges::fill(bytes, 0);
  for (size_t i = a.size() - 1; i-- > 0;) {
    bytes[i / 5] = 3 * bytes[i / 5] + modulo(a[i], 3);
  }
}

Poly unpack_ternary(const Params& params, ByteView bytes) {
  Poly a(params.n);
  for (unsigned i = 0; i < params.n - 1; ++i) {
    a[i] = i % 5 == 0 ? bytes[i / 5] : a[i - 1] / 3;
  }
  return centred(a, 3);
}

/// Two ternary polynomials, end to end.
Bytes pack_pair(const Params& params, const Poly& first, const Poly& second) {
  Bytes bytes(2 * params.ternary_bytes());
  pack_ternary(first, ByteSpan(bytes).first(params.ternary_bytes()));
  pack_ternary(second, ByteSpan(bytes).last(params.ternary_bytes()));
  return bytes;
}

void pack(const Params& params, const Poly& a, ByteSpan bytes) {
  write_fields(params.q_bits, std::span(a).first(params.n - 1), bytes);
}

Poly unpack(const Params& params, ByteView bytes) {
  Poly a = read_fields(params.q_bits, bytes, Poly(params.n - 1));
  a.push_back(0);
  return a;
}

Poly unpack_sum_zero(const Params& params, ByteView bytes) {
  Poly a = unpack(params, bytes);
  a.back() = -std::reduce(a.begin(), a.end());
  return a;
}

}  // namespace

Plaintext sample_plaintext(const Params& params, ByteView coins) {
  const ByteView rest = coins.subspan(params.n - 1);
  return {sample_iid(params, coins),
          params.is_hrss ? sample_iid(params, rest) : sample_fixed_type(params, rest)};
}

void encrypt(const Params& params, ByteView pk, const Plaintext& plaintext, ByteSpan ct) {
  const Poly h = unpack_sum_zero(params, pk);
  pack(params, add(multiply(params, h, plaintext.r), 1, lift(params, plaintext.m)), ct);
}

std::optional<Bytes> decrypt(const Params& params, ByteView sk, ByteView ct) {
  const auto q = static_cast<int>(params.q());
  const Poly c = unpack_sum_zero(params, ct);
  const Poly f = unpack_ternary(params, sk);
  const Poly f_inverse = unpack_ternary(params, sk.subspan(params.ternary_bytes()));
  const Poly h_inverse = unpack(params, sk.subspan(params.sk_h_offset()));

  const Poly a = centred(multiply(params, c, f), q);
  // A product of two ternary polynomials lies within +-q / 2, so it is exact once centred.
  const Poly m = reduce(centred(multiply(params, centred(a, 3), f_inverse), q), 3);
  const Poly r = reduce(multiply(params, add(c, -1, lift(params, m)), h_inverse), q);

  const unsigned used_bits = ((params.n - 1) * params.q_bits - 1) % 8 + 1;
  const bool has_fixed_type = std::ranges::count(m, 1) == params.weight() / 2 &&
                              std::ranges::count(m, -1) == params.weight() / 2;
  if (ct.back() >> used_bits != 0 || r != centred(r, 3) || !(params.is_hrss || has_fixed_type)) {
    return std::nullopt;
  }
  return pack_pair(params, r, m);
}

void keygen(const Params& params, ByteView coins, ByteSpan pk, ByteSpan sk) {
  const ByteView rest = coins.subspan(params.n - 1);
  const Poly f = params.is_hrss ? sample_iid_plus(params, coins) : sample_iid(params, coins);
  const Poly g = map(params.is_hrss ? times_x_minus_1(sample_iid_plus(params, rest))
                                    : sample_fixed_type(params, rest),
                     [](int x) { return 3 * x; });
  const Poly v = invert_modulo_q(params, multiply(params, g, f));
  const Poly h_inverse = multiply(params, multiply(params, v, f), f);

  pack(params, multiply(params, multiply(params, v, g), g), pk);
  std::ranges::copy(pack_pair(params, f, invert<3>(f)), sk.begin());
  pack(params, reduce(h_inverse, static_cast<int>(params.q())), sk.subspan(params.sk_h_offset()));
  std::ranges::copy(coins.last(key_bytes), sk.last(key_bytes).begin());
}

void encaps(const Params& params, ByteView pk, ByteView coins, ByteSpan ct, ByteSpan ss) {
  const Plaintext plaintext = sample_plaintext(params, coins);
  encrypt(params, pk, plaintext, ct);
  std::ranges::copy(sha3_256({pack_pair(params, plaintext.r, plaintext.m)}), ss.begin());
}

void decaps(const Params& params, ByteView sk, ByteView ct, ByteSpan ss) {
  const std::optional<Bytes> message = decrypt(params, sk, ct);
  std::ranges::copy(message ? sha3_256({*message}) : sha3_256({sk.last(key_bytes), ct}),
                    ss.begin());
}

}  // namespace pqbench::ntru::reference
