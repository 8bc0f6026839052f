// NTRU's KEM operations, its inner encryption scheme and its product, as workloads.
#include <algorithm>

#include "schemes/common/reference/bit_fields.hpp"
#include "schemes/common/reference/kem_oracles.hpp"
#include "schemes/common/reference/polymul.hpp"
#include "schemes/ntru/reference/kem.hpp"

namespace pqbench::ntru {
namespace {

using In = std::span<const ByteView>;
using Out = std::span<const ByteSpan>;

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

KemDescription describe(const Params& params) {
  const unsigned product = params.n * params.n;
  const unsigned accepting = sponge_permutations(136, 2 * params.ternary_bytes());
  const unsigned rejecting = sponge_permutations(136, key_bytes + params.packed_bytes());
  return {.common = {.scheme = params.name,
                     .op = {},
                     .kem = Kem{.revision = "round-3 NTRU",
                                .other_revisions =
                                    "Round-2 NTRU has files of the same names and sizes.",
                                .keygen_draws = {params.sampling_bytes(), key_bytes},
                                .encaps_draws = {params.sampling_bytes()},
                                .add_inner_values = std::bind_front(add_plaintext, params)},
                     .gpu_batch = 1 << 17,
                     .cpu_batch = 16,
                     .checking_batch = 19,
                     .emulated_answers = 3},
          .pk_bytes = params.packed_bytes(),
          .sk_bytes = params.sk_bytes(),
          .ct_bytes = params.packed_bytes(),
          .ss_bytes = key_bytes,
          .keygen = std::bind_front(reference::keygen, params),
          .encaps = std::bind_front(reference::encaps, params),
          .decaps = std::bind_front(reference::decaps, params),
          // Inversions can do without products, so only Newton's eight count, and five more.
          .keygen_cost = {0, 13 * product},
          .encaps_cost = {accepting, product},
          .decaps_cost = {accepting + rejecting, 3 * product},
          .spoil = std::bind_front(spoil, params)};
}

Workload pke_enc(const Params& params, bool shared) {
  Workload workload = start_workload(describe(params), "pke-enc", Exchange::keys, shared,
                                     {.multiply_adds = params.n * params.n});
  const size_t padded = params.ring().padded();
  workload.inputs = {
      {field::pk, params.packed_bytes(), shared}, {inner::r, padded}, {inner::m, padded}};
  workload.outputs = {{field::ct, params.packed_bytes()}};
  workload.make_input = [params, exchange = workload.make_input](uint64_t seed, size_t index) {
    Record record = exchange(seed, index);
    add_plaintext(params, record);
    return record;
  };
  workload.reference = [params](In in, Out out) {
    reference::encrypt(
        params, in[0],
        {read_signed_bytes(in[1].first(params.n)), read_signed_bytes(in[2].first(params.n))},
        out[0]);
  };
  workload.gpu_batch = 1 << 18;
  return workload;
}

Workload pke_dec(const Params& params, bool shared) {
  Workload workload = start_workload(describe(params), "pke-dec", Exchange::ciphertext, shared,
                                     {.multiply_adds = 3 * params.n * params.n});
  workload.inputs = {{field::sk, params.sk_bytes(), shared}, {field::ct, params.packed_bytes()}};
  workload.outputs = {{inner::message, 2 * params.ternary_bytes()}, {inner::ct_status, 1}};
  workload.reference = [params](In in, Out out) {
    const std::optional<Bytes> message = reference::decrypt(params, in[0], in[1]);
    std::ranges::copy(message.value_or(Bytes(out[0].size())), out[0].begin());
    out[1][0] = message ? 0 : 1;
  };
  return workload;
}

void add_workloads(Registry& registry) {
  for (const Params& params : parameter_sets) {
    add_kem_workloads(registry, describe(params));
    for (const auto operation : {pke_enc, pke_dec}) {
      registry.add(operation(params, false));
      registry.add(operation(params, true));
    }
    add_polymul_workloads(registry, params.name, params.ring());
  }
}

const Registration registration(Registration::Of::workloads, add_workloads, /*position=*/3);

}  // namespace
}  // namespace pqbench::ntru
