// The workloads of a KEM that validates nothing, from its sizes and its reference.
#pragma once

#include "runtime/catalogue.hpp"
#include "schemes/common/reference/symmetric.hpp"

namespace pqbench {

struct KemDescription {
  /// Its scheme, Kem, batches and pool are given to every operation.
  Workload common;
  size_t pk_bytes;
  size_t sk_bytes;
  size_t ct_bytes;
  size_t ss_bytes;

  std::function<void(ByteView coins, ByteSpan pk, ByteSpan sk)> keygen;
  std::function<void(ByteView pk, ByteView coins, ByteSpan ct, ByteSpan ss)> encaps;
  std::function<void(ByteView sk, ByteView ct, ByteSpan ss)> decaps;

  Cost keygen_cost;
  Cost encaps_cost;
  Cost decaps_cost;
  /// The Keccak permutations of those costs that a shared key saves each item.
  unsigned matrix_permutations = 0;
  unsigned key_hash_permutations = 0;

  /// Turns an honest record's ciphertext into one that must be rejected.
  std::function<void(Record&, uint64_t seed, size_t index)> spoil =
      [](Record& record, uint64_t seed, size_t index) {
        flip_seeded_bit(record[field::ct], seed, index);
      };
};

/// Key generation, then encapsulation and decapsulation with distinct keys and with a shared one.
/// One ciphertext in four of a decapsulation pool is spoilt.
void add_kem_workloads(Registry& registry, const KemDescription& kem);

/// How far an exchange has gone when an operation starts.
enum class Exchange : uint8_t { coins, keys, ciphertext };

/// An operation that starts from this point of an exchange, without its buffers and reference.
Workload start_workload(const KemDescription& kem, const char* op, Exchange point, bool shared,
                        Cost cost);

/// Permutations that a sponge takes for an input and an output of these lengths.
constexpr unsigned sponge_permutations(size_t rate, size_t input_bytes, size_t output_bytes = 1) {
  return static_cast<unsigned>(input_bytes / rate + (output_bytes + rate - 1) / rate);
}

}  // namespace pqbench
