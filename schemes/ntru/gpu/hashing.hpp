// NTRU's shared secret: SHA3-256 of strings of any length and alignment. A thread holds an item.
#pragma once

#include "kernels/codec/bit_string.hpp"
#include "kernels/codec/select.hpp"
#include "kernels/hash/sponge.hpp"

namespace pqbench::PQ_TARGET::ntru {

struct DeriveSecret {
  static constexpr KernelTraits traits{.default_block = 128, .max_block = 512, .unit = Unit::alu};
  using Sponge = keccak::ThreadSponge<keccak::Sha3_256>;

  struct Args {
    size_t count;
    Items prefix;  ///< 32 bytes, or absent.
    Items body;
    unsigned body_bytes;
    Items secret;
    /// If present, a secret byte: the digest replaces the secret only where it is 1.
    Items replaces;
  };

  static Writes writes(const Args& args) { return {args.secret}; }

  static PQ_DEVICE keccak::Word word_of(const BitString& string, unsigned i, unsigned bytes) {
    return {string.word(2 * i, bytes), string.word(2 * i + 1, bytes)};
  }

  static PQ_DEVICE void absorb(Sponge& sponge, const Args& args, size_t index) {
    using keccak::seed_words;
    const unsigned prefix_words = args.prefix.base != nullptr ? seed_words : 0;
    const BitString body(args.body, index);
    if (prefix_words != 0) {
      const BitString prefix(args.prefix, index);
      PQ_UNROLL
      for (unsigned i = 0; i < seed_words; ++i) {
        sponge.state[i] = word_of(prefix, i, 8 * seed_words);
      }
    }
    const unsigned whole = args.body_bytes / 8;
    const unsigned spare = args.body_bytes % 8;
    const auto [low, high] = word_of(body, whole, args.body_bytes).word;
    const uint64_t tail = (uint64_t{high} << 32 | low) & ((uint64_t{1} << 8 * spare) - 1);
    // Each word is loaded whether it is wanted or not, so that a block's loads go out together.
    sponge.absorb(prefix_words + whole, keccak::Sha3_256::ending(tail, spare), [&](unsigned i) {
      const keccak::Word word = word_of(body, i - prefix_words, args.body_bytes);
      return i < keccak::seed_words && prefix_words != 0 ? keccak::Word{} : word;
    });
  }

  static PQ_DEVICE void run(const Args& args) {
    Sponge::for_each(args.count, [&](size_t index) {
      Sponge sponge;
      absorb(sponge, args, index);
      auto* secret = hw::item<keccak::Word>(args.secret, index);
      const bool selects = args.replaces.base != nullptr;
      const Verdict verdict(selects ? *hw::item<uint8_t>(args.replaces, index) : 1);
      PQ_UNROLL
      for (unsigned i = 0; i < keccak::seed_words; ++i) {
        const auto [old_low, old_high] = (selects ? secret[i] : keccak::Word{}).word;
        const auto [low, high] = sponge.state[i].word;
        secret[i] = {verdict.select(old_low, low), verdict.select(old_high, high)};
      }
    });
  }
};

}  // namespace pqbench::PQ_TARGET::ntru
