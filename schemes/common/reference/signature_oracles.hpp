// The oracles of any signature scheme, from its reference.
#pragma once

#include "schemes/common/reference/messages.hpp"
#include "schemes/common/reference/symmetric.hpp"
#include "schemes/common/reference/workloads.hpp"

namespace pqbench {

/// A signature, good or bad, that honest signing would not put in a pool.
struct UnusualSignature {
  std::function<Bytes(ByteSpan pk, ByteView sk, ByteView coins, const Message&)> make;
  bool changes_key = false;  ///< Then a pool with a shared key goes without it.
};

struct SignatureReference {
  std::string scheme;
  KatProcedure kat;

  std::function<void(ByteView coins, ByteSpan pk, ByteSpan sk)> keygen;
  /// Returns the number of attempts. It does its best with a message that is not signable, which
  /// gives the signature that a careless verifier would accept.
  std::function<unsigned(ByteView sk, ByteView coins, const Message&, ByteSpan signature)> sign;
  std::function<bool(ByteView pk, const Message&, ByteView signature)> verify;

  /// For a pure message with no context.
  using MessageCost = std::function<Cost(bool shares_key, size_t message_bytes)>;
  Cost keygen_cost;
  MessageCost sign_cost;
  MessageCost verify_cost;

  Effort keygen_effort;
  Effort sign_effort;
  Effort verify_effort;

  /// Each is once in every 256 items of a pool, in order, at the odd places from the start.
  std::vector<Bytes> unusual_keygen_coins{};
  std::vector<UnusualSignature> unusual_signatures{};
};

/// For keygen, sign and verify. Where signing has `mean_attempts`, its pools keep to that mean.
/// Pools of mixed messages do not, and have no cost and no unusual signatures, which would hide a
/// message that was misread.
void add_signature_oracles(Oracles& oracles, const SignatureReference& scheme);

}  // namespace pqbench
