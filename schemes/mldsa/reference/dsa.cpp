#include "schemes/mldsa/reference/dsa.hpp"

#include <algorithm>

#include "schemes/common/reference/symmetric.hpp"
#include "schemes/mldsa/reference/sampling.hpp"

namespace pqbench::mldsa::reference {
namespace {

/// The OID of NIST's hash functions in DER, but for its last byte.
constexpr std::array<uint8_t, 10> hash_oid{0x06, 0x09, 0x60, 0x86, 0x48,
                                           0x01, 0x65, 0x03, 0x04, 0x02};

std::array<uint8_t, 1> one_byte(size_t x) { return {static_cast<uint8_t>(x)}; }

/// The high part of algorithm 35.
Vector power2round(const Vector& t) {
  return each_coefficient([](int32_t r) { return (r + (1 << (t0_bits - 1)) - 1) >> t0_bits; }, t);
}

/// Bounds: t1 < 2^10, so the result is at most q - 1.
Vector scaled(const Vector& t1) {
  return each_coefficient([](int32_t r) { return r << t0_bits; }, t1);
}

}  // namespace

/// M' is as in algorithms 2 and 4.
Bytes message_representative(ByteView tr, const Message& message) {
  const auto& [form, text, context] = message;
  switch (form) {
    case MessageForm::mu: {
      Bytes mu(text.begin(), text.end());
      mu.resize(hash_bytes);
      return mu;
    }
    case MessageForm::internal:
      return shake256({tr, text}, hash_bytes);
    case MessageForm::pure:
      return shake256({tr, one_byte(0), one_byte(context.size()), context, text}, hash_bytes);
    default:
      return shake256({tr, one_byte(1), one_byte(context.size()), context, hash_oid,
                       one_byte(static_cast<size_t>(form)), text},
                      hash_bytes);
  }
}

Bytes commitment_hash(const Params& params, ByteView mu, const Vector& w1) {
  return shake256({mu, w1_encode(params, w1)}, params.commitment_bytes);
}

/// Algorithm 6.
void keygen(const Params& params, ByteView xi, ByteSpan pk, ByteSpan sk) {
  const Bytes seeds =
      shake256({xi, one_byte(params.k), one_byte(params.l)}, 2 * seed_bytes + hash_bytes);
  const Bytes rho(seeds.begin(), seeds.begin() + seed_bytes);
  const ByteView rho_prime = ByteView(seeds).subspan(seed_bytes, hash_bytes);
  const Bytes key(seeds.end() - seed_bytes, seeds.end());
  const Vector s1 = expand_s(params, rho_prime, 0, params.l);
  const Vector s2 = expand_s(params, rho_prime, params.l, params.k);
  const Vector t = inverse_ntt(expand_a(params, rho) * ntt(s1)) + s2;
  const Vector t1 = power2round(t);
  std::ranges::copy(pk_encode({rho, t1}), pk.begin());
  const Bytes tr = shake256({pk}, hash_bytes);
  std::ranges::copy(sk_encode(params, {rho, key, tr, s1, s2, t - scaled(t1)}), sk.begin());
}

/// Algorithm 7.
unsigned sign(const Params& params, ByteView sk, ByteView rnd, const Message& message,
              ByteSpan signature) {
  const auto [rho, key, tr, s1, s2, t0] = sk_decode(params, sk);
  const Vector s1_hat = ntt(s1);
  const Vector s2_hat = ntt(s2);
  const Vector t0_hat = ntt(t0);
  const Matrix a_hat = expand_a(params, rho);
  const Bytes mu = message_representative(tr, message);
  const Bytes mask_seed = shake256({key, rnd, mu}, hash_bytes);
  for (unsigned attempt = 0;; ++attempt) {
    const Vector y = expand_mask(params, mask_seed, attempt * params.l);
    const Vector w = inverse_ntt(a_hat * ntt(y));
    const Bytes commitment = commitment_hash(params, mu, high_bits(params, w));
    const Poly c_hat = ntt(sample_in_ball(params, commitment));
    const Vector v = w - inverse_ntt(c_hat * s2_hat);
    if (infinity_norm(low_bits(params, v)) >= params.gamma2 - params.beta()) {
      continue;
    }
    const Vector z = y + inverse_ntt(c_hat * s1_hat);
    if (infinity_norm(z) >= params.gamma1 - params.beta()) {
      continue;
    }
    const Vector ct0 = inverse_ntt(c_hat * t0_hat);
    const Vector h = differences(high_bits(params, v + ct0), high_bits(params, v));
    if (infinity_norm(ct0) < params.gamma2 && count_ones(h) <= params.omega) {
      std::ranges::copy(sig_encode(params, {commitment, z, h}), signature.begin());
      return attempt + 1;
    }
  }
}

/// Algorithm 8.
std::vector<Check> failed_checks(const Params& params, ByteView pk, const Message& message,
                                 ByteView signature) {
  std::vector<Check> failed;
  const auto [rho, t1] = pk_decode(pk);
  const auto [commitment, z, h] = sig_decode(params, signature, failed);
  if (infinity_norm(z) >= params.gamma1 - params.beta()) {
    failed.push_back(Check::z_norm);
  }
  const Bytes mu = message_representative(shake256({pk}, hash_bytes), message);
  const Poly c_hat = ntt(sample_in_ball(params, commitment));
  const Vector w_approx = inverse_ntt(expand_a(params, rho) * ntt(z) - c_hat * ntt(scaled(t1)));
  if (commitment_hash(params, mu, use_hint(params, h, w_approx)) != commitment) {
    failed.push_back(Check::commitment);
  }
  return failed;
}

}  // namespace pqbench::mldsa::reference
