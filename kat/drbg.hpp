// The generator behind NIST's known-answer files: AES-256 CTR_DRBG (SP 800-90A) with no derivation
// function, personalisation or reseeding.
#pragma once

#include <array>

#include "base/bytes.hpp"

namespace pqbench {

class Drbg {
 public:
  static constexpr size_t seed_bytes = 48;

  explicit Drbg(ByteView seed);

  /// One call to `randombytes`. It ends with an update, so two calls differ from one longer call.
  Bytes draw(size_t bytes);

 private:
  Bytes key_stream(size_t bytes);
  void update(ByteView data);

  std::array<uint8_t, 32> key_{};
  std::array<uint8_t, 16> counter_{};
};

}  // namespace pqbench
