// The ways in which programs call NIST's generator to turn a record's seed into its coins.
#pragma once

#include <string>
#include <vector>

#include "base/bytes.hpp"

namespace pqbench {

struct Draws {
  /// A piece of one operation's coins.
  struct Part {
    std::string name;
    const char* field;
    size_t offset;
    size_t bytes;
  };

  std::vector<std::vector<Part>> calls;  ///< What each call to randombytes gives, in order.
  bool restarts = false;                 ///< The generator is seeded again before the last call.
  size_t zero_sign_coins = 0;            ///< Their length, where signing is deterministic.

  [[nodiscard]] Record draw(ByteView seed) const;

  /// "d || z (64 bytes), then m (32)".
  [[nodiscard]] std::string describe() const;
};

/// The scheme's own way first. ML-KEM and Kyber have many: FIPS 203 does not fix one. A
/// signature scheme has two, since its signing may draw nothing.
const std::vector<Draws>& ways_to_draw(const std::string& scheme);

}  // namespace pqbench
