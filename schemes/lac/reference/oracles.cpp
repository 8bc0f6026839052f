// The oracles of LAC's KEM operations, its decoder and its product.
#include <algorithm>
#include <set>

#include "schemes/common/reference/bit_fields.hpp"
#include "schemes/common/reference/kem_oracles.hpp"
#include "schemes/common/reference/polymul.hpp"
#include "schemes/lac/reference/bch.hpp"
#include "schemes/lac/reference/kem.hpp"

namespace pqbench::lac {
namespace {

KemReference describe(const Params& params) {
  const unsigned product = params.n * params.n;
  const unsigned carried = params.n * params.carriers();
  return {.scheme = params.name,
          .kat = {.revision = "round-2 LAC, as its authors' code computes it",
                  .keygen_draws = {seed_bytes},
                  .encaps_draws = {seed_bytes}},
          .effort = {.cpu_batch = 32, .checking_batch = 35, .emulated_answers = 10},
          .note =
              "Not constant-time: LAC's sampler cannot be. Its known answers were "
              "generated with the authors' round-2 code, and are not NIST's files.",
          .keygen = std::bind_front(reference::keygen, params),
          .encaps = std::bind_front(reference::encaps, params),
          .decaps = std::bind_front(reference::decaps, params),
          .keygen_cost = {.multiply_adds = product, .has_uncounted_work = true},
          .encaps_cost = {.multiply_adds = product + carried, .has_uncounted_work = true},
          .decaps_cost = {.multiply_adds = product + 2 * carried, .has_uncounted_work = true}};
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

Oracle bch_decode(const Params& params, const Spec& /*spec*/) {
  return {.make_input = std::bind_front(damaged_codeword, params),
          .reference =
              [params](Inputs in, Outputs out) {
                std::ranges::copy(reference::bch_decode(params, in[0]), out[0].begin());
              },
          .effort = {.cpu_batch = 128}};
}

const OracleRegistration registration([](Oracles& oracles) {
  for (const Params& params : parameter_sets) {
    add_kem_oracles(oracles, describe(params));
    add_polymul_oracles(oracles, params.name, params.ring());
    oracles.add(params.name, "bch-decode", std::bind_front(bch_decode, params));
  }
});

}  // namespace
}  // namespace pqbench::lac
