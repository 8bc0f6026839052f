#include "schemes/mldsa/reference/sampling.hpp"

#include "schemes/common/reference/symmetric.hpp"
#include "schemes/mldsa/reference/encoding.hpp"

namespace pqbench::mldsa::reference {
namespace {

constexpr size_t shake128_rate = 168;
constexpr size_t shake256_rate = 136;

std::array<uint8_t, 2> two_bytes(unsigned x) {
  return {static_cast<uint8_t>(x), static_cast<uint8_t>(x >> 8)};
}

/// SHAKE's output, a byte at a time. OpenSSL 3.0 cannot squeeze twice, so a stream that runs out is
/// made again, longer.
class Stream {
 public:
  using Shake = Bytes (*)(Parts, size_t);

  Stream(Shake shake, ByteView seed, ByteView suffix, size_t likely_bytes)
      : shake_(shake), seed_(seed), suffix_(suffix), output_(shake({seed, suffix}, likely_bytes)) {}

  int32_t next() {
    if (used_ == output_.size()) {
      output_ = shake_({seed_, suffix_}, 2 * used_);
    }
    return output_[used_++];
  }

 private:
  Shake shake_;
  ByteView seed_;
  ByteView suffix_;
  Bytes output_;
  size_t used_ = 0;
};

/// Algorithms 30 and 14.
Poly rej_ntt_poly(ByteView rho, ByteView suffix) {
  Stream stream(shake128, rho, suffix, 5 * shake128_rate);
  Poly a;
  for (unsigned j = 0; j < n;) {
    int32_t z = stream.next();
    z += stream.next() << 8;
    z += stream.next() % 128 << 16;
    if (z < q) {
      a[j++] = z;
    }
  }
  return a;
}

/// Algorithms 31 and 15.
Poly rej_bounded_poly(int32_t eta, ByteView rho, ByteView suffix) {
  Stream stream(shake256, rho, suffix, 2 * shake256_rate);
  Poly a;
  for (unsigned j = 0; j < n;) {
    const int32_t z = stream.next();
    for (const int32_t b : {z % 16, z / 16}) {
      if (j < n && b < (eta == 2 ? 15 : 9)) {
        a[j++] = residue(eta == 2 ? 2 - b % 5 : 4 - b);
      }
    }
  }
  return a;
}

}  // namespace

/// Algorithm 29.
Poly sample_in_ball(const Params& params, ByteView commitment) {
  Stream stream(shake256, commitment, {}, shake256_rate);
  uint64_t signs = 0;
  for (unsigned byte = 0; byte < 8; ++byte) {
    signs |= static_cast<uint64_t>(stream.next()) << 8 * byte;
  }
  Poly c{};
  for (unsigned i = n - params.tau; i < n; ++i, signs /= 2) {
    unsigned j = stream.next();
    while (j > i) {
      j = stream.next();
    }
    c[i] = c[j];
    c[j] = signs % 2 == 1 ? q - 1 : 1;
  }
  return c;
}

/// Algorithm 32.
Matrix expand_a(const Params& params, ByteView rho) {
  Matrix a(params.k, Vector(params.l));
  for (unsigned r = 0; r < params.k; ++r) {
    for (unsigned s = 0; s < params.l; ++s) {
      a[r][s] = rej_ntt_poly(rho, two_bytes(s + 256 * r));
    }
  }
  return a;
}

/// Algorithm 33.
Vector expand_s(const Params& params, ByteView rho, unsigned first, unsigned count) {
  Vector s(count);
  for (unsigned r = 0; r < count; ++r) {
    s[r] = rej_bounded_poly(params.eta, rho, two_bytes(first + r));
  }
  return s;
}

/// Algorithm 34.
Vector expand_mask(const Params& params, ByteView rho, unsigned kappa) {
  Vector y(params.l);
  for (unsigned r = 0; r < params.l; ++r) {
    const Bytes v = shake256({rho, two_bytes(kappa + r)}, packed_bytes(params.z_bits()));
    y[r] = bit_unpack(v, params.z_bits(), params.gamma1).front();
  }
  return y;
}

}  // namespace pqbench::mldsa::reference
