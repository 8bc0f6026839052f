// The oracles of NTRU's KEM operations, its inner encryption scheme and its product.
#include <algorithm>

#include "schemes/common/reference/bit_fields.hpp"
#include "schemes/common/reference/kem_oracles.hpp"
#include "schemes/common/reference/polymul.hpp"
#include "schemes/ntru/reference/kem.hpp"

namespace pqbench::ntru {
namespace {

void add_plaintext(const Params& params, Record& record) {
  if (record.contains(field::encaps_coins)) {
    const auto [r, m] = reference::sample_plaintext(params, record[field::encaps_coins]);
    write_fields(8, r, record[inner::r] = Bytes(params.ring().padded()));
    write_fields(8, m, record[inner::m] = Bytes(params.ring().padded()));
  }
}

/// In turn: a flipped bit, and then each condition for rejection alone. HRSS accepts the last.
void spoil(const Params& params, Record& record, uint64_t seed, size_t index) {
  Bytes& ct = record[field::ct];
  auto plaintext = reference::sample_plaintext(params, record[field::encaps_coins]);
  switch (index / 4 % 4) {
    case 0:
      return flip_seeded_bit(ct, seed, index);
    case 1:
      ct.back() ^= 0x10 << index / 16 % 4;
      return;
    case 2:
      plaintext.r[index % (params.n - 1)] = 2;
      break;
    default:
      *std::ranges::find(plaintext.m, 1) = 0;
      *std::ranges::find(plaintext.m, -1) = 0;
  }
  reference::encrypt(params, record[field::pk], plaintext, ct);
}

KemReference describe(const Params& params) {
  const unsigned product = params.n * params.n;
  const unsigned accepting = sponge_permutations(136, 2 * params.ternary_bytes());
  const unsigned rejecting = sponge_permutations(136, key_bytes + params.packed_bytes());
  return {.scheme = params.name,
          .kat = {.revision = "round-3 NTRU",
                  .keygen_draws = {params.sampling_bytes(), key_bytes},
                  .encaps_draws = {params.sampling_bytes()},
                  .add_inner_values = std::bind_front(add_plaintext, params)},
          .effort = {.cpu_batch = 16, .checking_batch = 19, .emulated_answers = 3},
          .keygen = std::bind_front(reference::keygen, params),
          .encaps = std::bind_front(reference::encaps, params),
          .decaps = std::bind_front(reference::decaps, params),
          // Inversions can do without products, so only Newton's eight count, and five more.
          .keygen_cost = {0, 13 * product},
          .encaps_cost = {accepting, product},
          .decaps_cost = {accepting + rejecting, 3 * product},
          .spoil_ciphertext = std::bind_front(spoil, params)};
}

Oracle pke_enc(const Params& params, const Spec& spec) {
  const auto encrypt = [params](Inputs in, Outputs out) {
    reference::encrypt(
        params, in[0],
        {read_signed_bytes(in[1].first(params.n)), read_signed_bytes(in[2].first(params.n))},
        out[0]);
  };
  return exchange_oracle(describe(params), spec, Exchange::keys, encrypt,
                         {.multiply_adds = params.n * params.n});
}

Oracle pke_dec(const Params& params, const Spec& spec) {
  const auto decrypt = [params](Inputs in, Outputs out) {
    const std::optional<Bytes> message = reference::decrypt(params, in[0], in[1]);
    std::ranges::copy(message.value_or(Bytes(out[0].size())), out[0].begin());
    out[1][0] = message ? 0 : 1;
  };
  const KemReference kem = describe(params);
  return exchange_oracle(kem, spec, Exchange::ciphertext, decrypt,
                         {.multiply_adds = 3 * params.n * params.n}, some_ciphertexts(kem));
}

const OracleRegistration registration([](Oracles& oracles) {
  for (const Params& params : parameter_sets) {
    add_kem_oracles(oracles, describe(params));
    oracles.add(params.name, "pke-enc", std::bind_front(pke_enc, params));
    oracles.add(params.name, "pke-dec", std::bind_front(pke_dec, params));
    add_polymul_oracles(oracles, params.name, params.ring());
  }
});

}  // namespace
}  // namespace pqbench::ntru
