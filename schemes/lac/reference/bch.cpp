#include "schemes/lac/reference/bch.hpp"

#include <algorithm>

namespace pqbench::lac::reference {
namespace {

/// GF(2^9) = GF(2)[alpha] / (alpha^9 + alpha^4 + 1), by logarithms.
class Field {
 public:
  static constexpr unsigned order = 511;

  constexpr Field() {
    for (unsigned exponent = 0, x = 1; exponent < order; ++exponent) {
      powers_[exponent] = x;
      logarithms_[x] = exponent;
      x = x < 256 ? 2 * x : (2 * x) ^ 0x211;
    }
  }

  [[nodiscard]] unsigned power(size_t exponent) const { return powers_[exponent % order]; }

  [[nodiscard]] unsigned times(unsigned a, unsigned b) const {
    return a == 0 || b == 0 ? 0 : power(logarithms_[a] + logarithms_[b]);
  }

  [[nodiscard]] unsigned inverse(unsigned a) const { return power(order - logarithms_[a]); }

 private:
  std::array<unsigned, order> powers_{};
  std::array<unsigned, order + 1> logarithms_{};
};

constexpr Field gf;

/// Coefficients in the field, from the constant up.
using Polynomial = std::vector<unsigned>;

unsigned evaluate(const Polynomial& polynomial, size_t exponent) {
  unsigned sum = 0;
  for (size_t i = 0; i < polynomial.size(); ++i) {
    sum ^= gf.times(polynomial[i], gf.power(i * exponent));
  }
  return sum;
}

/// Adds factor * x^shift * b.
void add_multiple(Polynomial& a, unsigned factor, size_t shift, const Polynomial& b) {
  a.resize(std::max(a.size(), b.size() + shift));
  for (size_t i = 0; i < b.size(); ++i) {
    a[i + shift] ^= gf.times(factor, b[i]);
  }
}

/// Its roots are alpha, alpha^3, ..., alpha^(2t - 1), and their conjugates.
Polynomial generator(unsigned t) {
  Polynomial product{1};
  for (unsigned odd = 1; odd < 2 * t; odd += 2) {
    for (unsigned squarings = 0; squarings < 9; ++squarings) {
      Polynomial next;
      add_multiple(next, 1, 1, product);
      add_multiple(next, gf.power(odd << squarings), 0, product);
      product = next;
    }
  }
  return product;
}

/// The shortest recurrence that makes the syndromes.
Polynomial berlekamp_massey(const std::vector<unsigned>& syndromes) {
  Polynomial locator{1};
  Polynomial previous{1};
  unsigned previous_discrepancy = 1;
  for (size_t step = 0, length = 0, shift = 1; step < syndromes.size(); ++step, ++shift) {
    unsigned discrepancy = 0;
    for (size_t i = 0; i <= step && i < locator.size(); ++i) {
      discrepancy ^= gf.times(locator[i], syndromes[step - i]);
    }
    if (discrepancy == 0) {
      continue;
    }
    const Polynomial before = locator;
    add_multiple(locator, gf.times(discrepancy, gf.inverse(previous_discrepancy)), shift, previous);
    if (2 * length <= step) {
      length = step + 1 - length;
      previous = before;
      previous_discrepancy = discrepancy;
      shift = 0;
    }
  }
  return locator;
}

/// The terms of a string's first `bits` bits, in a codeword of this set.
Polynomial read_terms(const Params& params, ByteView bytes, unsigned bits) {
  Polynomial terms(params.code_bits());
  for (unsigned i = 0; i < bits; ++i) {
    terms[terms.size() - 1 - i] = bytes[i / 8] >> (7 - i % 8) & 1;
  }
  return terms;
}

Bytes write_terms(const Params& params, const Polynomial& terms) {
  Bytes bytes(params.code_bytes());
  for (size_t i = 0; i < terms.size(); ++i) {
    bytes[i / 8] |= terms[terms.size() - 1 - i] << (7 - i % 8);
  }
  return bytes;
}

}  // namespace

Bytes bch_encode(const Params& params, ByteView message) {
  static const std::map<unsigned, Polynomial> generators{{8, generator(8)}, {16, generator(16)}};
  const Polynomial& divisor = generators.at(params.t);
  Polynomial remainder = read_terms(params, message, 256);
  for (size_t shift = 256; shift-- > 0;) {
    if (remainder[shift + divisor.size() - 1] == 1) {
      std::ranges::transform(divisor, std::span(remainder).subspan(shift), &remainder[shift],
                             std::bit_xor());
    }
  }
  Bytes codeword = write_terms(params, remainder);
  std::ranges::copy(message, codeword.begin());
  return codeword;
}

Bytes bch_decode(const Params& params, ByteView received) {
  Polynomial terms = read_terms(params, received, params.code_bits());
  std::vector<unsigned> syndromes;
  for (unsigned exponent = 1; exponent <= 2 * params.t; ++exponent) {
    syndromes.push_back(evaluate(terms, exponent));
  }
  const Polynomial locator = berlekamp_massey(syndromes);
  for (size_t degree = 0; degree < terms.size(); ++degree) {
    terms[degree] ^= evaluate(locator, Field::order - degree) == 0 ? 1 : 0;
  }
  Bytes message = write_terms(params, terms);
  message.resize(seed_bytes);
  return message;
}

}  // namespace pqbench::lac::reference
