// The oracles of Saber's KEM operations and its two products.
#include <algorithm>

#include "schemes/common/reference/bit_fields.hpp"
#include "schemes/common/reference/kem_oracles.hpp"
#include "schemes/common/reference/operands.hpp"
#include "schemes/saber/reference/kem.hpp"

namespace pqbench::saber {
namespace {

using reference::n;

KemReference describe(const Params& params) {
  const unsigned matrix = sponge_permutations(168, seed_bytes, params.matrix_bytes());
  const unsigned sampling =
      matrix + sponge_permutations(168, seed_bytes, params.vector_bytes(params.mu));
  const unsigned key_hash = sponge_permutations(136, params.pk_bytes());
  const unsigned ct_hash = sponge_permutations(136, params.ct_bytes());
  const unsigned row = params.l * n * n;
  return {.scheme = params.name,
          .kat = {.revision = "round-3 Saber",
                  .keygen_draws = {seed_bytes, seed_bytes, seed_bytes},
                  .encaps_draws = {seed_bytes}},
          .effort = {.cpu_batch = 64},
          .keygen = std::bind_front(reference::keygen, params),
          .encaps = std::bind_front(reference::encaps, params),
          .decaps = std::bind_front(reference::decaps, params),
          .keygen_cost = {1 + sampling + key_hash, params.l * row},
          .encaps_cost = {3 + key_hash + sampling + ct_hash, (params.l + 1) * row},
          .decaps_cost = {2 + sampling + ct_hash, (params.l + 2) * row},
          .matrix_permutations = matrix,
          .key_hash_permutations = key_hash};
}

/// `rows` rows of l polynomials modulo 2^bits, times a secret vector.
Oracle product(const Params& params, unsigned rows, unsigned bits, const Spec& spec) {
  const unsigned l = params.l;
  const int range = static_cast<int>(params.mu / 2);
  const OperandFormat full{2, 0, (1 << bits) - 1};
  const OperandFormat small{1, -range, range};
  return {.make_input = product_inputs(spec, full, small),
          .reference =
              [=](Inputs in, Outputs out) {
                for (unsigned i = 0; i < rows; ++i) {
                  reference::Poly sum{};
                  for (unsigned j = 0; j < l; ++j) {
                    auto s = read_fields<reference::Poly>(8, poly_at(in[1], 8, j));
                    std::ranges::transform(s, s.begin(),
                                           [](uint16_t x) { return static_cast<int8_t>(x); });
                    reference::add_product(
                        sum, read_fields<reference::Poly>(16, poly_at(in[0], 16, i * l + j)), s);
                  }
                  std::ranges::transform(sum, sum.begin(),
                                         [=](uint16_t x) { return x & full.most; });
                  write_fields(16, sum, poly_at(out[0], 16, i));
                }
              },
          .cost = {.multiply_adds = rows * l * n * n},
          .effort = {.cpu_batch = 128}};
}

const OracleRegistration registration([](Oracles& oracles) {
  for (const Params& params : parameter_sets) {
    add_kem_oracles(oracles, describe(params));
    oracles.add(params.name, "matvec", std::bind_front(product, params, params.l, q_bits));
    oracles.add(params.name, "inner-product", std::bind_front(product, params, 1, p_bits));
  }
});

}  // namespace
}  // namespace pqbench::saber
