// NTRU's shared secret: SHA3-256 of strings of any length and alignment. A thread holds an item.
#pragma once

#include "kernels/bit_string.hpp"
#include "kernels/sha3.hpp"

namespace pqbench::PQ_TARGET::ntru {

struct DeriveSecret {
  static constexpr KernelTraits traits{.default_block = 128, .max_block = 128};
  static constexpr unsigned words = 4;

  struct Args {
    size_t count;
    Items prefix;  ///< 32 bytes, or absent.
    Items body;
    unsigned body_bytes;
    Items secret;
    /// If present, a secret byte: the digest replaces the secret only where it is 1.
    Items replaces;
  };

  /// The message's last bytes, and the domain's bits, pose as a whole word. It must not end a
  /// block.
  static constexpr bool can_hash(size_t bytes) {
    return (bytes / 8 + 1) % keccak::Sha3_256::rate != 0;
  }

  static PQ_DEVICE void run(const Args& args) {
    const unsigned prefix_bytes = args.prefix.base != nullptr ? 8 * words : 0;
    const unsigned bytes = prefix_bytes + args.body_bytes;
    for (size_t index = hw::grid_thread(); index < args.count; index += hw::grid_threads()) {
      const BitString prefix(args.prefix, index);
      const BitString body(args.body, index);
      const auto read = [&](unsigned at, unsigned count) {
        const bool in_prefix = at < prefix_bytes;
        return (in_prefix ? prefix : body)
            .bits(8 * (in_prefix ? at : at - prefix_bytes), 8 * count);
      };
      const unsigned spare = bytes % 4;
      const uint32_t ending = keccak::Sha3_256::ending(
          spare == 0 ? 0 : read(bytes - spare, spare) & ((1U << 8 * spare) - 1), spare);
      const auto half = [&](unsigned at) {
        return at + 4 <= bytes ? read(at, 4) : at <= bytes ? ending : 0;
      };
      const keccak::State state = keccak::Sha3_256::digest(bytes / 8 + 1, 0, [&](unsigned i) {
        return keccak::Word{{half(8 * i), half(8 * i + 4)}};
      });

      auto* secret = hw::item<keccak::Word>(args.secret, index);
      const bool selects = args.replaces.base != nullptr;
      const uint32_t kept = selects ? *hw::item<uint8_t>(args.replaces, index) - 1U : 0;
      PQ_UNROLL
      for (unsigned i = 0; i < words; ++i) {
        const auto [old_low, old_high] = (selects ? secret[i] : keccak::Word{}).word;
        const auto [low, high] = state[i].word;
        secret[i] = {(old_low & kept) | (low & ~kept), (old_high & kept) | (high & ~kept)};
      }
    }
  }
};

}  // namespace pqbench::PQ_TARGET::ntru
