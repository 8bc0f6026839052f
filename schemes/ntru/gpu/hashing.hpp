// NTRU's shared secret: SHA3-256 of strings of any length and alignment. A thread holds an item.
#pragma once

#include "kernels/codec/bit_string.hpp"
#include "kernels/hash/sponge.hpp"

namespace pqbench::PQ_TARGET::ntru {

struct DeriveSecret {
  static constexpr KernelTraits traits{.default_block = 128, .max_block = 512};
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

  static PQ_DEVICE keccak::State digest(const Args& args, size_t index) {
    constexpr int rate = 2 * keccak::Sha3_256::rate;
    keccak::State state{};
    int first = 0;  // The body's 32-bit word that starts a block.
    if (args.prefix.base != nullptr) {
      const BitString prefix(args.prefix, index);
      PQ_UNROLL
      for (unsigned i = 0; i < 2 * words; ++i, --first) {
        state[i / 2].word[i % 2] = prefix.word(i, 8 * words);
      }
    }
    const BitString body(args.body, index);
    const int whole = static_cast<int>(args.body_bytes / 4);
    const unsigned spare = args.body_bytes % 4;
    const uint32_t ending = keccak::Sha3_256::ending(
        body.word(whole, args.body_bytes) & ((1U << 8 * spare) - 1), spare);
    PQ_UNROLL_BY(1)
    for (; first <= whole; first += rate) {
      PQ_UNROLL
      for (int i = 0; i < rate; ++i) {
        const int at = first + i;
        const uint32_t word = body.word(at, args.body_bytes);
        state[i / 2].word[i % 2] ^= at == whole ? ending : at >= 0 && at < whole ? word : 0;
      }
      state[rate / 2 - 1].word[1] ^= first + rate > whole ? 0x80000000 : 0;
      keccak::permute(state);
    }
    return state;
  }

  static PQ_DEVICE void run(const Args& args) {
    for (size_t index = hw::grid_thread(); index < args.count; index += hw::grid_threads()) {
      const keccak::State state = digest(args, index);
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
