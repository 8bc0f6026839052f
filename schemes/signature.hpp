// What a signature scheme is: three operations, and their buffers.
#pragma once

#include <array>

#include "base/spec.hpp"
#include "schemes/signature_fields.hpp"

namespace pqbench {

inline constexpr std::array signature_ops{"keygen", "sign", "verify"};

/// In bytes.
struct SignatureSizes {
  size_t keygen_coins;
  size_t sign_coins;
  size_t pk;
  size_t sk;
  size_t signature;
};

/// Key generation, then signing and verifying with distinct keys and with a shared one.
///
///   keygen  keygen_coins                                    -> pk, sk
///   sign    sk, sign_coins, message_form, message, context  -> signature, sign_status
///   verify  pk, signature, message_form, message, context   -> verify_status
///
/// `message` and `context` are variable inputs, so each is followed by its extents.
void add_signature_specs(std::vector<Spec>& specs, const std::string& scheme,
                         const SignatureSizes& sizes, size_t full_batch);

}  // namespace pqbench
