// The oracles of any KEM, from its reference.
#pragma once

#include "schemes/common/reference/symmetric.hpp"
#include "schemes/common/reference/workloads.hpp"

namespace pqbench {

/// Changes some items' honest records, so that a pool reaches the unusual cases.
using Spoil = std::function<void(Record&, uint64_t seed, size_t index)>;

struct KemReference {
  std::string scheme;
  KatProcedure kat;
  Effort effort;
  std::optional<std::string> note{};

  std::function<void(ByteView coins, ByteSpan pk, ByteSpan sk)> keygen;
  std::function<void(ByteView pk, ByteView coins, ByteSpan ct, ByteSpan ss)> encaps;
  std::function<void(ByteView sk, ByteView ct, ByteSpan ss)> decaps;

  /// With a key for each item.
  Cost keygen_cost;
  Cost encaps_cost;
  Cost decaps_cost;
  /// The Keccak permutations of those costs that a shared key saves each item.
  unsigned matrix_permutations = 0;
  unsigned key_hash_permutations = 0;

  /// Turns an honest record's ciphertext into one that must be rejected.
  Spoil spoil_ciphertext = [](Record& record, uint64_t seed, size_t index) {
    flip_seeded_bit(record[field::ct], seed, index);
  };

  /// Where encapsulation checks its key: the check, and how to fail it.
  std::function<bool(ByteView pk)> accepts_key{};
  Spoil spoil_key{};
};

/// For keygen, encaps and decaps. A pool holds one rejected ciphertext in 4, and with distinct keys
/// that are checked, one refused key in 256.
void add_kem_oracles(Oracles& oracles, const KemReference& kem);

/// How far an honest exchange has gone when an operation starts.
enum class Exchange : uint8_t { coins, keys, ciphertext };

/// For an operation whose inputs are the values at this point of an exchange, inner ones included.
Oracle exchange_oracle(const KemReference& kem, const Spec& spec, Exchange point, Compute reference,
                       Cost cost, const Spoil& spoil = {});

/// Applies the KEM's `spoil_ciphertext` to one item in 4.
Spoil some_ciphertexts(const KemReference& kem);

}  // namespace pqbench
