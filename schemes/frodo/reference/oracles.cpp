// The oracles of FrodoKEM's operations and its matrix product.
#include <algorithm>

#include "schemes/common/reference/bit_fields.hpp"
#include "schemes/common/reference/kem_oracles.hpp"
#include "schemes/common/reference/operands.hpp"
#include "schemes/frodo/reference/kem.hpp"

namespace pqbench::frodo {
namespace {

/// An item takes the reference milliseconds and the emulator tenths of a second, so all counts are
/// small.
constexpr Effort effort{.cpu_batch = 2, .pool = 31, .checking_batch = 3, .emulated_answers = 2};

KemReference describe(const Params& params) {
  const size_t rate = params.hashes_with_shake128() ? 168 : 136;
  const unsigned matrix =
      params.uses_aes ? 0 : params.n * sponge_permutations(168, 0, size_t{2} * params.n);
  const unsigned key_hash = sponge_permutations(rate, params.pk_bytes());
  const auto noise = [&](size_t samples) { return sponge_permutations(rate, 0, 2 * samples); };
  const unsigned encryption = 1 + noise(2 * params.strip() + n_bar * n_bar) + matrix +
                              sponge_permutations(rate, params.ct_bytes() + params.secret_bytes());
  const unsigned large = params.strip() * params.n;
  const unsigned narrow = params.strip() * n_bar;

  return {
      .scheme = params.name(),
      .kat = {.revision = params.is_salted ? "salted FrodoKEM" : "round-3 FrodoKEM",
              .keygen_draws = {params.keygen_coin_bytes()},
              .encaps_draws = {params.encaps_coin_bytes()}},
      .effort = effort,
      .keygen = std::bind_front(reference::keygen, params),
      .encaps = std::bind_front(reference::encaps, params),
      .decaps = std::bind_front(reference::decaps, params),
      .keygen_cost = {1 + noise(2 * params.strip()) + matrix + key_hash, large, params.uses_aes},
      .encaps_cost = {key_hash + encryption, large + narrow, params.uses_aes},
      .decaps_cost = {encryption, large + 2 * narrow, params.uses_aes},
      .matrix_permutations = matrix,
      .key_hash_permutations = key_hash};
}

/// S' * A, with A in memory.
Oracle matmul(const Params& params, const Spec& spec) {
  const size_t n = params.n;
  const size_t strip = params.strip();
  const int range = static_cast<int>(params.noise_range);
  const OperandFormat full{2, 0, (1 << params.q_bits) - 1};
  const OperandFormat small{1, -range, range};
  const auto multiply = [=](Inputs in, Outputs out) {
    reference::Matrix s(strip);
    std::ranges::transform(in[1], s.begin(), [](uint8_t x) { return static_cast<int8_t>(x); });
    reference::Matrix product(strip);
    reference::add_product(product, s, reference::read_words(in[0]), n);
    std::ranges::transform(product, product.begin(), [=](uint16_t x) { return x & full.most; });
    write_fields(16, product, out[0]);
  };
  return {.make_input = product_inputs(spec, full, small),
          .reference = multiply,
          .cost = {.multiply_adds = strip * n},
          .effort = effort};
}

const OracleRegistration registration([](Oracles& oracles) {
  for (const Params& params : parameter_sets()) {
    add_kem_oracles(oracles, describe(params));
    oracles.add(params.name(), "matmul", std::bind_front(matmul, params));
  }
});

}  // namespace
}  // namespace pqbench::frodo
