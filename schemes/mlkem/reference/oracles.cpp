// The oracles of the KEM and PKE operations of ML-KEM and Kyber.
#include <algorithm>

#include "schemes/common/reference/kem_oracles.hpp"
#include "schemes/common/reference/symmetric.hpp"
#include "schemes/mlkem/reference/kem.hpp"
#include "schemes/mlkem/reference/ring.hpp"

namespace pqbench::mlkem {
namespace {

Bytes first_bytes(const Bytes& bytes, size_t count) {
  const ByteView view = ByteView(bytes).first(count);
  return {view.begin(), view.end()};
}

void add_inner_values(const Params& params, Record& record) {
  if (record.contains(field::keygen_coins)) {
    record[inner::d] = first_bytes(record[field::keygen_coins], seed_bytes);
    record[field::pk_status] = record[field::sk_status] = {0};
  }
  if (record.contains(field::sk)) {
    record[inner::sk] = first_bytes(record[field::sk], params.vector_bytes());
  }
  if (record.contains(field::pk) && record.contains(field::encaps_coins)) {
    const auto derived = reference::derive(params, record[field::pk], record[field::encaps_coins]);
    record[inner::m] = derived.m;
    record[inner::r] = derived.r;
  }
}

/// Sets one coefficient of the encapsulation key to q, the least value that must be refused.
void break_modulus(const Params& params, Record& record, uint64_t seed, size_t index) {
  const Bytes random = seeded_bytes(seed, "broken coefficient", index, 2);
  const size_t first_bit = 12 * ((random[0] + 256 * random[1]) % (size_t{reference::n} * params.k));
  for (size_t i = 0; i < 12; ++i) {
    uint8_t& byte = record[field::pk][(first_bit + i) / 8];
    const size_t shift = (first_bit + i) % 8;
    byte = (byte & ~(1U << shift)) | (reference::q >> i & 1) << shift;
  }
}

/// Counts of Keccak permutations, with three SHAKE128 blocks a matrix entry, and of multiply-adds.
struct Costs {
  explicit Costs(const Params& params)
      : k(params.k),
        matrix(3 * k * k),
        first_noise(k * sponge_permutations(rate, seed_bytes, size_t{64} * params.eta1)),
        pk_hash(sponge_permutations(rate, params.pk_bytes())),
        ct_hash(sponge_permutations(rate, params.ct_bytes() + (params.round3 ? 0 : seed_bytes))) {}

  static constexpr size_t rate = 136;

  static unsigned arithmetic(unsigned ntts, unsigned products) {
    return ntts * reference::transform_multiplications +
           products * reference::product_multiplications;
  }

  [[nodiscard]] Cost keygen(unsigned hashes) const {
    return {hashes + 1 + matrix + 2 * first_noise, arithmetic(2 * k, k * k)};
  }
  [[nodiscard]] Cost encrypt(unsigned hashes) const {
    return {hashes + matrix + first_noise + k + 1, arithmetic(2 * k + 1, k * k + k)};
  }
  [[nodiscard]] Cost decrypt() const { return {0, arithmetic(k + 1, k)}; }

  unsigned k;
  unsigned matrix;
  unsigned first_noise;
  unsigned pk_hash;
  unsigned ct_hash;
};

KemReference describe(const Params& params) {
  const Costs costs(params);
  Cost decaps_cost = costs.encrypt(costs.ct_hash + (params.round3 ? 2 : 1));
  *decaps_cost.multiply_adds += *costs.decrypt().multiply_adds;
  KemReference kem{
      .scheme = params.name,
      .kat = {.revision = params.round3 ? "round-3 Kyber" : "FIPS 203",
              .keygen_draws =
                  params.round3 ? std::vector{seed_bytes, seed_bytes} : std::vector{2 * seed_bytes},
              .encaps_draws = {seed_bytes},
              .add_inner_values = std::bind_front(add_inner_values, params)},
      .effort = {.cpu_batch = 128},
      .keygen = std::bind_front(reference::keygen, params),
      .encaps = std::bind_front(reference::encaps, params),
      .decaps = std::bind_front(reference::decaps, params),
      .keygen_cost = costs.keygen(costs.pk_hash),
      .encaps_cost = costs.encrypt(costs.pk_hash + 1 + (params.round3 ? costs.ct_hash + 2 : 0)),
      .decaps_cost = decaps_cost,
      .matrix_permutations = costs.matrix,
      .key_hash_permutations = costs.pk_hash};
  if (!params.round3) {
    kem.accepts_key = std::bind_front(reference::passes_modulus_check, params);
    kem.spoil_key = std::bind_front(break_modulus, params);
  }
  return kem;
}

Oracle pke_keygen(const Params& params, const Spec& spec) {
  const auto keygen = [params](Inputs in, Outputs out) {
    reference::pke_keygen(params, in[0], out[0], out[1]);
  };
  return exchange_oracle(describe(params), spec, Exchange::coins, keygen, Costs(params).keygen(0));
}

Oracle pke_enc(const Params& params, const Spec& spec) {
  const auto encrypt = [params](Inputs in, Outputs out) {
    reference::pke_encrypt(params, in[0], in[1], in[2], out[0]);
  };
  const Costs costs(params);
  Cost cost = costs.encrypt(0);
  *cost.keccak_permutations -= spec.shares_key() ? costs.matrix : 0;
  return exchange_oracle(describe(params), spec, Exchange::keys, encrypt, cost);
}

Oracle pke_dec(const Params& params, const Spec& spec) {
  const auto decrypt = [params](Inputs in, Outputs out) {
    reference::pke_decrypt(params, in[0], in[1], out[0]);
  };
  return exchange_oracle(describe(params), spec, Exchange::ciphertext, decrypt,
                         Costs(params).decrypt());
}

/// Its pool holds keys that fail either check, or both.
Oracle check_keys(const Params& params, const Spec& spec) {
  const auto check = [params](Inputs in, Outputs out) {
    out[0][0] = reference::passes_modulus_check(params, in[0]) ? 0 : 1;
    out[1][0] = reference::passes_hash_check(params, in[1]) ? 0 : 1;
  };
  const auto spoil = [params](Record& record, uint64_t seed, size_t index) {
    if (index % 4 == 1) {
      break_modulus(params, record, seed, index);
    }
    if (index % 3 == 2) {
      const size_t rho_offset = params.sk_hash_offset() - seed_bytes;
      flip_seeded_bit(ByteSpan(record[field::sk]).subspan(rho_offset, 2 * seed_bytes), seed, index);
    }
  };
  return exchange_oracle(describe(params), spec, Exchange::keys, check, {Costs(params).pk_hash, 0},
                         spoil);
}

const OracleRegistration registration([](Oracles& oracles) {
  for (const Params& params : parameter_sets) {
    add_kem_oracles(oracles, describe(params));
    oracles.add(params.name, "pke-keygen", std::bind_front(pke_keygen, params));
    oracles.add(params.name, "pke-enc", std::bind_front(pke_enc, params));
    oracles.add(params.name, "pke-dec", std::bind_front(pke_dec, params));
    oracles.add(params.name, "check-keys", std::bind_front(check_keys, params));
  }
});

}  // namespace
}  // namespace pqbench::mlkem
