// ML-DSA's three algorithms (FIPS 204, sections 5 and 6). Every input has its right size.
#pragma once

#include "schemes/common/reference/messages.hpp"
#include "schemes/mldsa/reference/encoding.hpp"

namespace pqbench::mldsa::reference {

void keygen(const Params& params, ByteView xi, ByteSpan pk, ByteSpan sk);

/// Returns the number of attempts.
unsigned sign(const Params& params, ByteView sk, ByteView rnd, const Message& message,
              ByteSpan signature);

/// Each check that the signature fails, once. A valid one fails none.
std::vector<Check> failed_checks(const Params& params, ByteView pk, const Message& message,
                                 ByteView signature);

/// mu, for a key whose hash is tr. It does not ask whether the message `is_signable`.
Bytes message_representative(ByteView tr, const Message& message);

/// c-tilde.
Bytes commitment_hash(const Params& params, ByteView mu, const Vector& w1);

}  // namespace pqbench::mldsa::reference
