// The kernels that hash each item's message, by any mapping of the sponge.
#pragma once

#include "kernels/hash/sponge.hpp"

namespace pqbench::PQ_TARGET::keccak {

struct HashArgs {
  size_t count = 0;
  Items prefix{};  ///< 32 bytes, or absent.
  Items body{};
  size_t body_bytes = 32;  ///< A multiple of 8.
  int trailing_byte = -1;  ///< Goes after the rest, unless it is negative.
  Items digest{};          ///< Takes output bytes 0 to 31.
  Items second_half{};     ///< Takes bytes 32 to 63, or is absent.
};

/// 32 or 64 bytes from prefix || body.
template <Sponge S>
struct Hash {
  static constexpr KernelTraits traits = S::traits;
  using Args = HashArgs;

  static Writes writes(const Args& args) { return {args.digest, args.second_half}; }

  static PQ_DEVICE void run(const Args& args) {
    const unsigned prefix_words = args.prefix.base != nullptr ? seed_words : 0;
    const auto words = static_cast<unsigned>(prefix_words + args.body_bytes / sizeof(Word));
    const uint64_t ending = args.trailing_byte < 0
                                ? S::Function::ending()
                                : S::Function::ending(static_cast<uint8_t>(args.trailing_byte), 1);
    S::for_each(args.count, [&](size_t index) {
      // Where word 0 would be, for the words of the body and for the first four. The former may lie
      // before its buffer, so it is a number and no pointer.
      const auto address = [index](Items items) {
        return reinterpret_cast<uintptr_t>(hw::item<Word>(items, index));
      };
      const uintptr_t body = address(args.body) - prefix_words * sizeof(Word);
      const uintptr_t start = prefix_words != 0 ? address(args.prefix) : body;
      S sponge;
      sponge.absorb(words, ending, [=](size_t i) {
        const uintptr_t word = (i < seed_words ? start : body) + i * sizeof(Word);
        return hw::load(reinterpret_cast<const Word*>(word));  // NOLINT(performance-no-int-to-ptr)
      });
      sponge.template write_seed<0>(hw::item<Word>(args.digest, index));
      if (args.second_half.base != nullptr) {
        sponge.template write_seed<1>(hw::item<Word>(args.second_half, index));
      }
    });
  }
};

/// The first `bytes` of each item, a multiple of 8.
struct Field {
  Items items{};
  size_t bytes = 0;
};

struct XofArgs {
  size_t count = 0;
  int leading_byte = -1;  ///< Goes before the rest, unless it is negative.
  Field first{};
  Field second{};
  Field output{};
};

/// An output of any length from first || second.
template <Sponge S>
struct Xof {
  static constexpr KernelTraits traits = S::streaming_traits;
  using Args = XofArgs;

  static Writes writes(const Args& args) { return {args.output.items}; }

  static PQ_DEVICE void absorb(S& sponge, const Args& args, size_t index) {
    const auto first_words = static_cast<unsigned>(args.first.bytes / sizeof(Word));
    const auto words = static_cast<unsigned>(first_words + args.second.bytes / sizeof(Word));
    const Word* first = hw::item<Word>(args.first.items, index);
    const Word* second = hw::item<Word>(args.second.items, index);
    const auto word = [&](unsigned i) {
      return hw::load(i < first_words ? first + i : second + (i - first_words));
    };
    if (args.leading_byte < 0) {
      return sponge.absorb(words, S::Function::ending(), word);
    }
    const auto byte_before = [&](unsigned i) -> uint32_t {
      return i == 0 ? args.leading_byte : word(i - 1).word[1] >> 24;
    };
    sponge.absorb(words, S::Function::ending(byte_before(words), 1), [&](unsigned i) {
      const Word whole = word(i);
      return Word{{whole.word[0] << 8 | byte_before(i),
                   hw::funnel_right(whole.word[0], whole.word[1], 24)}};
    });
  }

  static PQ_DEVICE void run(const Args& args) {
    const auto words = static_cast<unsigned>(args.output.bytes / sizeof(Word));
    S::for_each_streaming(args.count, [&](size_t index) {
      S sponge;
      absorb(sponge, args, index);
      sponge.stream(words, args.output.items, index, args.count);
    });
  }
};

}  // namespace pqbench::PQ_TARGET::keccak
