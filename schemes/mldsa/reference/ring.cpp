#include "schemes/mldsa/reference/ring.hpp"

#include <algorithm>
#include <cstdlib>

namespace pqbench::mldsa::reference {
namespace {

constexpr int32_t add(int32_t a, int32_t b) { return residue(a + b - q); }
constexpr int32_t subtract(int32_t a, int32_t b) { return residue(a - b); }
constexpr uint64_t wide_product(uint32_t a, uint32_t b) { return uint64_t{a} * b; }
constexpr int32_t reduce(uint64_t x) { return static_cast<int32_t>(x % q); }
constexpr int32_t multiply(int32_t a, int32_t b) { return reduce(wide_product(a, b)); }

constexpr int32_t inverse_of_256 = q - (q - 1) / 256;
static_assert(multiply(256, inverse_of_256) == 1);

constexpr std::array<int32_t, size_t{2} * n> zeta_powers = [] {
  std::array<int32_t, size_t{2} * n> powers{1};
  for (unsigned i = 1; i < 2 * n; ++i) {
    powers[i] = multiply(powers[i - 1], 1753);
  }
  return powers;
}();
static_assert(zeta_powers[n] == q - 1);

constexpr std::array<unsigned, n> bit_rev8 = [] {
  std::array<unsigned, n> reversed{};
  for (unsigned i = 1; i < n; ++i) {
    reversed[i] = reversed[i / 2] / 2 + i % 2 * 128;
  }
  return reversed;
}();

}  // namespace

Vector operator+(Vector a, const Vector& b) {
  return each_coefficient([](int32_t x, int32_t y) { return add(x, y); }, std::move(a), b);
}

Vector operator-(Vector a, const Vector& b) {
  return each_coefficient([](int32_t x, int32_t y) { return subtract(x, y); }, std::move(a), b);
}

int32_t infinity_norm(const Vector& v) {
  int32_t norm = 0;
  for (const Poly& w : v) {
    for (const int32_t x : w) {
      norm = std::max(norm, std::abs(centred(x)));
    }
  }
  return norm;
}

/// Algorithm 41.
Poly ntt(Poly w) {
  unsigned m = 0;
  for (size_t len = 128; len >= 1; len /= 2) {
    for (size_t start = 0; start < n; start += 2 * len) {
      const int32_t z = zeta_powers[bit_rev8[++m]];
      for (size_t j = start; j < start + len; ++j) {
        const int32_t t = multiply(z, w[j + len]);
        w[j + len] = subtract(w[j], t);
        w[j] = add(w[j], t);
      }
    }
  }
  return w;
}

/// Algorithm 42.
Poly inverse_ntt(Poly w) {
  unsigned m = n;
  for (size_t len = 1; len < n; len *= 2) {
    for (size_t start = 0; start < n; start += 2 * len) {
      const int32_t z = q - zeta_powers[bit_rev8[--m]];
      for (size_t j = start; j < start + len; ++j) {
        const int32_t t = w[j];
        w[j] = add(t, w[j + len]);
        w[j + len] = multiply(z, t + q - w[j + len]);
      }
    }
  }
  for (int32_t& x : w) {
    x = multiply(x, inverse_of_256);
  }
  return w;
}

Vector ntt(Vector v) {
  std::ranges::transform(v, v.begin(), [](const Poly& w) { return ntt(w); });
  return v;
}

Vector inverse_ntt(Vector v) {
  std::ranges::transform(v, v.begin(), [](const Poly& w) { return inverse_ntt(w); });
  return v;
}

// In both, a sum has 256 terms below q^2, so it stays under 2^54.
Poly ntt_by_definition(const Poly& w) {
  Poly transformed;
  for (unsigned i = 0; i < n; ++i) {
    uint64_t sum = 0;
    for (unsigned j = 0; j < n; ++j) {
      sum += wide_product(w[j], zeta_powers[(2 * bit_rev8[i] + 1) * j % (2 * n)]);
    }
    transformed[i] = reduce(sum);
  }
  return transformed;
}

Poly inverse_ntt_by_definition(const Poly& w) {
  Poly plain;
  for (unsigned j = 0; j < n; ++j) {
    uint64_t sum = 0;
    for (unsigned i = 0; i < n; ++i) {
      sum += wide_product(w[i], zeta_powers[(2 * bit_rev8[i] + 1) * (2 * n - j) % (2 * n)]);
    }
    plain[j] = multiply(reduce(sum), inverse_of_256);
  }
  return plain;
}

Vector operator*(const Poly& c, Vector v) {
  for (Poly& w : v) {
    for (unsigned j = 0; j < n; ++j) {
      w[j] = multiply(c[j], w[j]);
    }
  }
  return v;
}

Vector operator*(const Matrix& a, const Vector& v) {
  Vector product(a.size());
  for (size_t i = 0; i < a.size(); ++i) {
    std::array<uint64_t, n> sums{};  // Of at most 7 terms below q^2.
    for (size_t column = 0; column < v.size(); ++column) {
      for (unsigned j = 0; j < n; ++j) {
        sums[j] += wide_product(a[i][column][j], v[column][j]);
      }
    }
    std::ranges::transform(sums, product[i].begin(), [](uint64_t sum) { return reduce(sum); });
  }
  return product;
}

/// Algorithm 36.
Decomposed decompose(const Params& params, int32_t r) {
  const int32_t high = (r + params.gamma2 - 1) / (2 * params.gamma2);
  const int32_t low = r - 2 * params.gamma2 * high;  // -gamma2 < low <= gamma2
  return r - low == q - 1 ? Decomposed{0, low - 1} : Decomposed{high, low};
}

/// Algorithm 37.
Vector high_bits(const Params& params, Vector r) {
  return each_coefficient([params](int32_t x) { return decompose(params, x).high; }, std::move(r));
}

/// Algorithm 38.
Vector low_bits(const Params& params, Vector r) {
  return each_coefficient([params](int32_t x) { return residue(decompose(params, x).low); },
                          std::move(r));
}

/// Algorithm 40.
Vector use_hint(const Params& params, const Vector& h, Vector r) {
  const auto use = [params, m = params.high_values()](int32_t x, int32_t hint) {
    const auto [high, low] = decompose(params, x);
    return hint == 0 ? high : (high + m + (low > 0 ? 1 : -1)) % m;
  };
  return each_coefficient(use, std::move(r), h);
}

Vector differences(Vector a, const Vector& b) {
  return each_coefficient([](int32_t x, int32_t y) { return x != y ? 1 : 0; }, std::move(a), b);
}

unsigned count_ones(const Vector& h) {
  unsigned count = 0;
  for (const Poly& w : h) {
    count += std::ranges::count(w, 1);
  }
  return count;
}

}  // namespace pqbench::mldsa::reference
