// Signatures at the edges of a verifier's checks, which honest signing all but never reaches. Each
// that must be refused fails one check and is right in every other way.
#pragma once

#include "schemes/mldsa/reference/dsa.hpp"

namespace pqbench::mldsa::reference {

enum class EdgeCase : uint8_t {
  // To be refused.
  total_above_omega,  ///< It has omega hints, but its last total is omega + 1.
  falling_total,
  repeated_position,
  unordered_positions,
  first_padding_byte,
  z_at_upper_bound,
  z_at_lower_bound,
  last_commitment_byte,  ///< c comes from the changed c-tilde, so only the comparison shows it.
  total_of_255,
  last_padding_byte,
  /// Right for a verifier that takes the first total for position omega + 1.
  positions_overrun,

  // To be accepted.
  z_below_upper_bound,
  z_above_lower_bound,
  omega_hints,
  no_hints,
  hints_on_zero,  ///< The low bits under its hints are 0, which counts as negative.
};

inline constexpr size_t edge_case_count = static_cast<size_t>(EdgeCase::hints_on_zero) + 1;

/// Whether it takes a public key that no key generation gives.
constexpr bool changes_key(EdgeCase edge) {
  return edge == EdgeCase::positions_overrun || edge == EdgeCase::hints_on_zero;
}

/// A signature of the message under `pk`, which is rewritten if the case `changes_key`. The coins
/// choose where in the signature the case lies.
Bytes sign_edge_case(const Params& params, EdgeCase edge, ByteSpan pk, ByteView sk, ByteView coins,
                     const Message& message);

}  // namespace pqbench::mldsa::reference
