// What a key encapsulation mechanism is: three operations, and their buffers.
#pragma once

#include <array>

#include "base/spec.hpp"
#include "schemes/fields.hpp"
#include "schemes/protocol.hpp"

namespace pqbench {

inline constexpr std::array kem_ops{"keygen", "encaps", "decaps"};

/// In bytes.
struct KemSizes {
  size_t keygen_coins;
  size_t encaps_coins;
  size_t pk;
  size_t sk;
  size_t ct;
  size_t ss;
  /// Encapsulation refuses a malformed key: it sets `pk_status`, and its other outputs are zeros.
  bool checks_key = false;
};

/// Key generation, then encapsulation and decapsulation with distinct keys and with a shared one.
void add_kem_specs(std::vector<Spec>& specs, const std::string& scheme, const KemSizes& sizes,
                   size_t full_batch);

}  // namespace pqbench
