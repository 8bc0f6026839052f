#include "schemes/common/reference/kem_oracles.hpp"

#include <numeric>

namespace pqbench {
namespace {

using In = std::span<const ByteView>;
using Out = std::span<const ByteSpan>;

size_t total(const std::vector<size_t>& draws) { return std::reduce(draws.begin(), draws.end()); }

Record make_input(const KemDescription& kem, Exchange point, bool shared, uint64_t seed,
                  size_t index) {
  const Kem& draws = *kem.common.kem;
  Record record{{field::keygen_coins, seeded_bytes(seed, field::keygen_coins, shared ? 0 : index,
                                                   total(draws.keygen_draws))},
                {field::encaps_coins,
                 seeded_bytes(seed, field::encaps_coins, index, total(draws.encaps_draws))}};
  if (point != Exchange::coins) {
    kem.keygen(record[field::keygen_coins], record[field::pk] = Bytes(kem.pk_bytes),
               record[field::sk] = Bytes(kem.sk_bytes));
  }
  if (point == Exchange::ciphertext) {
    kem.encaps(record[field::pk], record[field::encaps_coins],
               record[field::ct] = Bytes(kem.ct_bytes), record[field::ss] = Bytes(kem.ss_bytes));
    if (index % 4 == 2) {
      kem.spoil(record, seed, index);
    }
  }
  return record;
}

}  // namespace

Workload start_workload(const KemDescription& kem, const char* op, Exchange point, bool shared,
                        Cost cost) {
  Workload workload = kem.common;
  workload.op = op;
  if (point != Exchange::coins) {
    workload.keys = shared ? "shared" : "distinct";
  }
  workload.make_input = [=](uint64_t seed, size_t index) {
    return make_input(kem, point, shared, seed, index);
  };
  workload.cost = cost;
  if (shared && cost.keccak_permutations) {
    *workload.cost.keccak_permutations -=
        kem.matrix_permutations + (point == Exchange::keys ? kem.key_hash_permutations : 0);
  }
  return workload;
}

void add_kem_workloads(Registry& registry, const KemDescription& kem) {
  const Buffer ct{field::ct, kem.ct_bytes};
  const Buffer ss{field::ss, kem.ss_bytes};

  Workload keygen = start_workload(kem, "keygen", Exchange::coins, false, kem.keygen_cost);
  keygen.inputs = {{field::keygen_coins, total(kem.common.kem->keygen_draws)}};
  keygen.outputs = {{field::pk, kem.pk_bytes}, {field::sk, kem.sk_bytes}};
  keygen.reference = [run = kem.keygen](In in, Out out) { run(in[0], out[0], out[1]); };
  registry.add(std::move(keygen));

  for (const bool shared : {false, true}) {
    Workload encaps = start_workload(kem, "encaps", Exchange::keys, shared, kem.encaps_cost);
    encaps.inputs = {{field::pk, kem.pk_bytes, shared},
                     {field::encaps_coins, total(kem.common.kem->encaps_draws)}};
    encaps.outputs = {ct, ss};
    encaps.reference = [run = kem.encaps](In in, Out out) { run(in[0], in[1], out[0], out[1]); };
    registry.add(std::move(encaps));
  }
  for (const bool shared : {false, true}) {
    Workload decaps = start_workload(kem, "decaps", Exchange::ciphertext, shared, kem.decaps_cost);
    decaps.inputs = {{field::sk, kem.sk_bytes, shared}, ct};
    decaps.outputs = {ss};
    decaps.reference = [run = kem.decaps](In in, Out out) { run(in[0], in[1], out[0]); };
    registry.add(std::move(decaps));
  }
}

}  // namespace pqbench
