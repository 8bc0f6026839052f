// FrodoKEM's operations and its matrix product, as workloads.
#include <algorithm>

#include "schemes/common/reference/bit_fields.hpp"
#include "schemes/common/reference/kem_oracles.hpp"
#include "schemes/common/reference/operands.hpp"
#include "schemes/frodo/reference/kem.hpp"

namespace pqbench::frodo {
namespace {

/// An item takes the reference milliseconds and the emulator tenths of a second, so all counts are
/// small.
Workload common(const Params& params, size_t gpu_batch) {
  return {.scheme = params.name(),
          .op = {},
          .gpu_batch = gpu_batch,
          .cpu_batch = 2,
          .pool = 31,
          .checking_batch = 3,
          .emulated_answers = 2};
}

KemDescription describe(const Params& params) {
  const size_t rate = params.hashes_with_shake128() ? 168 : 136;
  const unsigned matrix =
      params.uses_aes ? 0 : params.n * sponge_permutations(168, 0, size_t{2} * params.n);
  const unsigned key_hash = sponge_permutations(rate, params.pk_bytes());
  const auto noise = [&](size_t samples) { return sponge_permutations(rate, 0, 2 * samples); };
  const unsigned encryption = 1 + noise(2 * params.strip() + n_bar * n_bar) + matrix +
                              sponge_permutations(rate, params.ct_bytes() + params.secret_bytes());
  const unsigned large = params.strip() * params.n;
  const unsigned narrow = params.strip() * n_bar;

  Workload shared_parts = common(params, 8192);
  shared_parts.kem = Kem{.revision = params.is_salted ? "salted FrodoKEM" : "round-3 FrodoKEM",
                         .other_revisions = "FrodoKEM's first two rounds have other outputs.",
                         .keygen_draws = {params.keygen_coin_bytes()},
                         .encaps_draws = {params.encaps_coin_bytes()}};
  return {.common = shared_parts,
          .pk_bytes = params.pk_bytes(),
          .sk_bytes = params.sk_bytes(),
          .ct_bytes = params.ct_bytes(),
          .ss_bytes = params.secret_bytes(),
          .keygen = std::bind_front(reference::keygen, params),
          .encaps = std::bind_front(reference::encaps, params),
          .decaps = std::bind_front(reference::decaps, params),
          .keygen_cost = {1 + noise(2 * params.strip()) + matrix + key_hash, large},
          .encaps_cost = {key_hash + encryption, large + narrow},
          .decaps_cost = {encryption, large + 2 * narrow},
          .matrix_permutations = matrix,
          .key_hash_permutations = key_hash};
}

/// S' * A, with A in memory.
Workload matmul(const Params& params, bool shared) {
  const size_t n = params.n;
  const size_t strip = params.strip();
  const int range = static_cast<int>(params.noise_range);
  const OperandFormat full{2, 0, (1 << params.q_bits) - 1};
  const OperandFormat small{1, -range, range};
  Workload workload = common(params, 1024);
  workload.op = "matmul";
  workload.keys = shared ? "shared" : "distinct";
  workload.inputs = {{field::matrix, full.bytes * n * n, shared},
                     {field::input, small.bytes * strip}};
  workload.outputs = {{field::output, full.bytes * strip}};
  workload.make_input = [=](uint64_t seed, size_t index) {
    return Record{{field::matrix, full.make(field::matrix, n * n, seed, shared ? 0 : index)},
                  {field::input, small.make(field::input, strip, seed, index)}};
  };
  workload.reference = [=](std::span<const ByteView> in, std::span<const ByteSpan> out) {
    reference::Matrix s(strip);
    std::ranges::transform(in[1], s.begin(), [](uint8_t x) { return static_cast<int8_t>(x); });
    reference::Matrix product(strip);
    reference::add_product(product, s, reference::read_words(in[0]), n);
    std::ranges::transform(product, product.begin(), [=](uint16_t x) { return x & full.most; });
    write_fields(16, product, out[0]);
  };
  workload.cost = {.multiply_adds = strip * n};
  return workload;
}

void add_workloads(Registry& registry) {
  for (const Params& params : parameter_sets()) {
    add_kem_workloads(registry, describe(params));
    registry.add(matmul(params, false));
    registry.add(matmul(params, true));
  }
}

const Registration registration(Registration::Of::workloads, add_workloads, /*position=*/2);

}  // namespace
}  // namespace pqbench::frodo
