// NTRU's shared secret: SHA3-256 of strings of any length and alignment.
#pragma once

#include "kernels/codec/bit_string.hpp"
#include "kernels/codec/select.hpp"
#include "kernels/hash/sponge_thread.hpp"
#include "kernels/hash/sponge_warp.hpp"

namespace pqbench::PQ_TARGET::ntru {

struct SecretArgs {
  size_t count;
  Items prefix;  ///< 32 bytes, or absent.
  Items body;
  unsigned body_bytes;
  Items secret;
  /// If present, a secret byte: where it is 1, the secret stays as it was.
  Items is_kept;
};

/// Word i of an item's digest.
PQ_DEVICE void store_secret(const SecretArgs& args, size_t index, unsigned i, keccak::Word digest) {
  auto& secret = hw::item<keccak::Word>(args.secret, index)[i];
  const bool selects = args.is_kept.base != nullptr;
  const Verdict verdict(selects ? *hw::item<uint8_t>(args.is_kept, index) : 0);
  const auto [old_low, old_high] = (selects ? secret : keccak::Word{}).word;
  secret = {verdict.select(digest.word[0], old_low), verdict.select(digest.word[1], old_high)};
}

/// A thread holds an item.
struct DeriveSecret {
  static constexpr KernelTraits traits{.default_block = 128, .max_block = 512, .unit = Unit::alu};
  using Sponge = keccak::ThreadSponge<keccak::Sha3_256>;
  using Args = SecretArgs;

  static Writes writes(const Args& args) { return {args.secret}; }

  /// The sponge's own `absorb` takes aligned words, and loads a last block's one by one. Here every
  /// word is loaded whether it is wanted or not, so that a block's loads go out together.
  static PQ_DEVICE void absorb(Sponge& sponge, const Args& args, size_t index) {
    constexpr int rate = 2 * keccak::Sha3_256::rate;
    keccak::State& state = sponge.state;
    int first = 0;  // The body's 32-bit word that starts a block.
    if (args.prefix.base != nullptr) {
      const BitString prefix(args.prefix, index);
      PQ_UNROLL
      for (unsigned i = 0; i < 2 * keccak::seed_words; ++i, --first) {
        state[i / 2].word[i % 2] = prefix.word(i, 8 * keccak::seed_words);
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
      state[rate / 2 - 1].word[1] ^= first + rate > whole ? keccak::padding_end : 0;
      sponge.permute();
    }
  }

  static PQ_DEVICE void run(const Args& args) {
    Sponge::for_each(args.count, 1, [&](Sponge& sponge, unsigned /*stream*/) {
      absorb(sponge, args, sponge.index);
      PQ_UNROLL
      for (unsigned i = 0; i < keccak::seed_words; ++i) {
        store_secret(args, sponge.index, i, sponge.state[i]);
      }
    });
  }
};

struct DeriveSecretByWarp {
  using Sponge = keccak::WarpSponge<keccak::Sha3_256>;
  using Args = SecretArgs;
  static constexpr KernelTraits traits = Sponge::traits;

  static PQ_DEVICE void run(const Args& args) {
    const unsigned before = args.prefix.base != nullptr ? keccak::seed_words : 0;
    const unsigned words = before + args.body_bytes / 8;
    const unsigned spare = args.body_bytes % 8;
    Sponge::for_each(args.count, 1, [&](Sponge& sponge, unsigned /*stream*/) {
      const auto word = [&](unsigned i) {
        const BitString string(i < before ? args.prefix : args.body, sponge.index);
        const unsigned bytes = i < before ? 8 * before : args.body_bytes;
        const unsigned at = 2 * (i < before ? i : i - before);
        return keccak::Word{string.word(at, bytes), string.word(at + 1, bytes)};
      };
      const auto [low, high] = word(words).word;
      const uint64_t last_bytes = (uint64_t{high} << 32 | low) & ((uint64_t{1} << 8 * spare) - 1);
      sponge.absorb_words(words, keccak::Sha3_256::ending(last_bytes, spare), word);
      if (hw::lane() < keccak::seed_words) {
        store_secret(args, sponge.index, hw::lane(), sponge.state.word);
      }
    });
  }
};

}  // namespace pqbench::PQ_TARGET::ntru
