// LAC's KEM operations, its decoder and its product, as workloads.
#include <algorithm>
#include <set>

#include "schemes/common/reference/bit_fields.hpp"
#include "schemes/common/reference/kem_oracles.hpp"
#include "schemes/common/reference/polymul.hpp"
#include "schemes/lac/reference/bch.hpp"
#include "schemes/lac/reference/kem.hpp"

namespace pqbench::lac {
namespace {

KemDescription describe(const Params& params) {
  const unsigned product = params.n * params.n;
  const unsigned carried = params.n * params.carriers();
  return {.common = {.scheme = params.name,
                     .op = {},
                     .kem = Kem{.revision = "round-2 LAC, as its authors' code computes it",
                                .other_revisions = "The round-2 port in pqm4 has the same keys and "
                                                   "other ciphertexts.",
                                .keygen_draws = {seed_bytes},
                                .encaps_draws = {seed_bytes}},
                     .note = "Not constant-time: LAC's sampler cannot be. Its known answers were "
                             "generated with the authors' round-2 code, and are not NIST's files.",
                     .gpu_batch = 1 << 17,
                     .cpu_batch = 32,
                     .checking_batch = 35,
                     .emulated_answers = 10},
          .pk_bytes = params.pk_bytes(),
          .sk_bytes = params.sk_bytes(),
          .ct_bytes = params.ct_bytes(),
          .ss_bytes = seed_bytes,
          .keygen = std::bind_front(reference::keygen, params),
          .encaps = std::bind_front(reference::encaps, params),
          .decaps = std::bind_front(reference::decaps, params),
          .keygen_cost = {.multiply_adds = product},
          .encaps_cost = {.multiply_adds = product + carried},
          .decaps_cost = {.multiply_adds = product + 2 * carried}};
}

/// A codeword with 0 to t errors, in turn. Honest ciphertexts seldom have even one.
Record damaged_codeword(const Params& params, uint64_t seed, size_t index) {
  Bytes codeword = reference::bch_encode(params, seeded_bytes(seed, "message", index, seed_bytes));
  std::set<unsigned> errors;
  for (const unsigned draw :
       read_fields<std::array<unsigned, 64>>(16, seeded_bytes(seed, "errors", index, 128))) {
    const unsigned bit = draw % params.code_bits();
    if (errors.size() < index % (params.t + 1) && errors.insert(bit).second) {
      codeword[bit / 8] ^= 1 << bit % 8;
    }
  }
  return {{field::input, codeword}};
}

Workload bch_decode(const Params& params) {
  return {.scheme = params.name,
          .op = "bch-decode",
          .inputs = {{field::input, params.code_bytes()}},
          .outputs = {{field::output, seed_bytes}},
          .make_input = std::bind_front(damaged_codeword, params),
          .reference =
              [params](std::span<const ByteView> in, std::span<const ByteSpan> out) {
                std::ranges::copy(reference::bch_decode(params, in[0]), out[0].begin());
              },
          .gpu_batch = 1 << 18,
          .cpu_batch = 128};
}

void add_workloads(Registry& registry) {
  for (const Params& params : parameter_sets) {
    add_kem_workloads(registry, describe(params));
    add_polymul_workloads(registry, params.name, params.ring());
    registry.add(bch_decode(params));
  }
}

const Registration registration(Registration::Of::workloads, add_workloads, /*position=*/4);

}  // namespace
}  // namespace pqbench::lac
