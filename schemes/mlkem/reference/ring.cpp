#include "schemes/mlkem/reference/ring.hpp"

#include <algorithm>

#include "schemes/common/reference/bit_fields.hpp"
#include "schemes/common/reference/symmetric.hpp"

namespace pqbench::mlkem::reference {
namespace {

constexpr unsigned inverse_of_128 = q - (q - 1) / 128;
static_assert(128 * inverse_of_128 % q == 1);

constexpr std::array<unsigned, n> zeta_powers = [] {
  std::array<unsigned, n> powers{1};
  for (unsigned i = 1; i < n; ++i) {
    powers[i] = powers[i - 1] * 17 % q;
  }
  return powers;
}();

constexpr std::array<unsigned, n / 2> bit_rev7 = [] {
  std::array<unsigned, n / 2> reversed{};
  for (unsigned i = 1; i < n / 2; ++i) {
    reversed[i] = reversed[i / 2] / 2 + i % 2 * 64;
  }
  return reversed;
}();

unsigned bit(ByteView bytes, unsigned index) { return bytes[index / 8] >> index % 8 & 1; }

}  // namespace

Poly operator+(const Poly& a, const Poly& b) {
  Poly sum;
  std::ranges::transform(a, b, sum.begin(), [](unsigned x, unsigned y) { return (x + y) % q; });
  return sum;
}

Poly operator-(const Poly& a, const Poly& b) {
  Poly rest;
  std::ranges::transform(a, b, rest.begin(),
                         [](unsigned x, unsigned y) { return (x + q - y) % q; });
  return rest;
}

Poly compress(unsigned d, Poly f) {
  for (unsigned& x : f) {
    x = ((x << (d + 1)) + q) / (2 * q) % (1U << d);
  }
  return f;
}

Poly decompress(unsigned d, Poly f) {
  for (unsigned& y : f) {
    y = (2 * q * y + (1U << d)) >> (d + 1);
  }
  return f;
}

/// Algorithm 5.
void byte_encode(unsigned d, const Poly& f, ByteSpan bytes) { write_fields(d, f, bytes); }

/// Algorithm 6.
Poly byte_decode(unsigned d, ByteView bytes) {
  auto f = read_fields<Poly>(d, bytes);
  std::ranges::transform(f, f.begin(), [](unsigned x) { return x % q; });
  return f;
}

/// Algorithm 7. OpenSSL 3.0 cannot squeeze twice, so a stream that runs out is made again, longer.
Poly sample_ntt(ByteView rho, uint8_t j, uint8_t i) {
  constexpr size_t block_bytes = 168;
  for (size_t length = 3 * block_bytes;; length += block_bytes) {
    const Bytes c = shake128({rho, std::array{j, i}}, length);
    Poly a;
    unsigned count = 0;
    for (size_t at = 0; at < length && count < n; at += 3) {
      for (const unsigned d : {c[at] + 256U * (c[at + 1] % 16), c[at + 1] / 16 + 16U * c[at + 2]}) {
        if (d < q && count < n) {
          a[count++] = d;
        }
      }
    }
    if (count == n) {
      return a;
    }
  }
}

/// Algorithm 8.
Poly sample_poly_cbd(unsigned eta, ByteView bytes) {
  Poly f;
  for (unsigned i = 0; i < n; ++i) {
    unsigned x = 0;
    unsigned y = 0;
    for (unsigned j = 0; j < eta; ++j) {
      x += bit(bytes, 2 * i * eta + j);
      y += bit(bytes, 2 * i * eta + eta + j);
    }
    f[i] = (x + q - y) % q;
  }
  return f;
}

/// Algorithm 9.
Poly ntt(Poly f) {
  unsigned i = 1;
  for (unsigned len = 128; len >= 2; len /= 2) {
    for (unsigned start = 0; start < n; start += 2 * len) {
      const unsigned zeta = zeta_powers[bit_rev7[i++]];
      for (unsigned j = start; j < start + len; ++j) {
        const unsigned t = zeta * f[j + len] % q;
        f[j + len] = (f[j] + q - t) % q;
        f[j] = (f[j] + t) % q;
      }
    }
  }
  return f;
}

/// Algorithm 10.
Poly inverse_ntt(Poly f) {
  unsigned i = 127;
  for (unsigned len = 2; len <= 128; len *= 2) {
    for (unsigned start = 0; start < n; start += 2 * len) {
      const unsigned zeta = zeta_powers[bit_rev7[i--]];
      for (unsigned j = start; j < start + len; ++j) {
        const unsigned t = f[j];
        f[j] = (t + f[j + len]) % q;
        f[j + len] = zeta * (f[j + len] + q - t) % q;
      }
    }
  }
  for (unsigned& x : f) {
    x = x * inverse_of_128 % q;
  }
  return f;
}

/// Algorithms 11 and 12.
Poly multiply_ntts(const Poly& f, const Poly& g) {
  Poly h;
  for (unsigned i = 0; i < n; i += 2) {
    const unsigned gamma = zeta_powers[2 * bit_rev7[i / 2] + 1];
    h[i] = (f[i] * g[i] + f[i + 1] * g[i + 1] % q * gamma) % q;
    h[i + 1] = (f[i] * g[i + 1] + f[i + 1] * g[i]) % q;
  }
  return h;
}

// In both, a sum has 128 terms below q^2, so it stays under 2^31.
Poly ntt_by_definition(const Poly& f) {
  Poly transformed;
  for (unsigned i = 0; i < n; ++i) {
    unsigned sum = 0;
    for (unsigned j = 0; j < n / 2; ++j) {
      sum += f[2 * j + i % 2] * zeta_powers[(2 * bit_rev7[i / 2] + 1) * j % n];
    }
    transformed[i] = sum % q;
  }
  return transformed;
}

Poly inverse_ntt_by_definition(const Poly& f) {
  Poly plain;
  for (unsigned j = 0; j < n; ++j) {
    unsigned sum = 0;
    for (unsigned i = 0; i < n / 2; ++i) {
      sum += f[2 * i + j % 2] * zeta_powers[(2 * bit_rev7[i] + 1) * (n - j / 2) % n];
    }
    plain[j] = sum % q * inverse_of_128 % q;
  }
  return plain;
}

}  // namespace pqbench::mlkem::reference
