#include "schemes/kem.hpp"

#include <numeric>

#include "schemes/symmetric.hpp"

namespace pqbench {
namespace {

using In = std::span<const ByteView>;
using Out = std::span<const ByteSpan>;

size_t total(const std::vector<size_t>& draws) { return std::reduce(draws.begin(), draws.end()); }

/// How far an exchange has gone when an operation starts.
enum class Stage : uint8_t { coins, keys, ciphertext };

Record make_input(const KemDescription& kem, Stage stage, bool shared, uint64_t seed,
                  size_t index) {
  const Kem& draws = *kem.common.kem;
  Record record{{field::keygen_coins, seeded_bytes(seed, field::keygen_coins, shared ? 0 : index,
                                                   total(draws.keygen_draws))},
                {field::encaps_coins,
                 seeded_bytes(seed, field::encaps_coins, index, total(draws.encaps_draws))}};
  if (stage != Stage::coins) {
    kem.keygen(record[field::keygen_coins], record[field::pk] = Bytes(kem.pk_bytes),
               record[field::sk] = Bytes(kem.sk_bytes));
  }
  if (stage == Stage::ciphertext) {
    kem.encaps(record[field::pk], record[field::encaps_coins],
               record[field::ct] = Bytes(kem.ct_bytes), record[field::ss] = Bytes(kem.ss_bytes));
    if (index % 4 == 2) {
      flip_seeded_bit(record[field::ct], seed, index);
    }
  }
  return record;
}

Workload start(const KemDescription& kem, const char* op, Stage stage, bool shared, Cost cost) {
  Workload workload = kem.common;
  workload.op = op;
  if (stage != Stage::coins) {
    workload.keys = shared ? "shared" : "distinct";
  }
  workload.make_input = [=](uint64_t seed, size_t index) {
    return make_input(kem, stage, shared, seed, index);
  };
  workload.cost = cost;
  if (shared) {
    *workload.cost.keccak_permutations -=
        kem.matrix_permutations + (stage == Stage::keys ? kem.key_hash_permutations : 0);
  }
  return workload;
}

}  // namespace

void add_kem_workloads(Registry& registry, const KemDescription& kem) {
  const Buffer ct{field::ct, kem.ct_bytes};
  const Buffer ss{field::ss, kem.ss_bytes};

  Workload keygen = start(kem, "keygen", Stage::coins, false, kem.keygen_cost);
  keygen.inputs = {{field::keygen_coins, total(kem.common.kem->keygen_draws)}};
  keygen.outputs = {{field::pk, kem.pk_bytes}, {field::sk, kem.sk_bytes}};
  keygen.reference = [run = kem.keygen](In in, Out out) { run(in[0], out[0], out[1]); };
  registry.add(std::move(keygen));

  for (const bool shared : {false, true}) {
    Workload encaps = start(kem, "encaps", Stage::keys, shared, kem.encaps_cost);
    encaps.inputs = {{field::pk, kem.pk_bytes, shared},
                     {field::encaps_coins, total(kem.common.kem->encaps_draws)}};
    encaps.outputs = {ct, ss};
    encaps.reference = [run = kem.encaps](In in, Out out) { run(in[0], in[1], out[0], out[1]); };
    registry.add(std::move(encaps));
  }
  for (const bool shared : {false, true}) {
    Workload decaps = start(kem, "decaps", Stage::ciphertext, shared, kem.decaps_cost);
    decaps.inputs = {{field::sk, kem.sk_bytes, shared}, ct};
    decaps.outputs = {ss};
    decaps.reference = [run = kem.decaps](In in, Out out) { run(in[0], in[1], out[0]); };
    registry.add(std::move(decaps));
  }
}

}  // namespace pqbench
