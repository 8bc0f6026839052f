// The SHA-3 functions (FIPS 202, section 6), behind one interface. A kernel that is written against
// the Sponge concept runs by every mapping: sponge_thread.hpp, sponge_warp.hpp and
// sponge_sliced.hpp.
#pragma once

#include <concepts>

#include "kernels/hash/keccak.hpp"

namespace pqbench::PQ_TARGET::keccak {

inline constexpr unsigned seed_words = 4;

template <unsigned rate_words, uint32_t domain_bits>
struct SpongeFunction {
  static constexpr unsigned rate = rate_words;

  static constexpr size_t permutations(size_t message_bytes, size_t output_bytes) {
    return message_bytes / (8 * rate) + 1 + (output_bytes - 1) / (8 * rate);
  }

  /// What follows a message's last whole word: up to seven more bytes, then the domain's bits.
  static constexpr uint64_t ending(uint64_t bytes = 0, unsigned count = 0) {
    return bytes | uint64_t{domain_bits} << 8 * count;
  }
};

using Sha3_256 = SpongeFunction<17, 0x06>;
using Sha3_512 = SpongeFunction<9, 0x06>;
using Shake128 = SpongeFunction<21, 0x1F>;
using Shake256 = SpongeFunction<17, 0x1F>;

/// The first `bytes` of each item, a multiple of 8.
struct Field {
  Items items{};
  size_t bytes = 0;
};

/// first || second, for each item.
struct Joined {
  Field first{};
  Field second{};

  [[nodiscard]] PQ_DEVICE unsigned words() const {
    return static_cast<unsigned>((first.bytes + second.bytes) / sizeof(Word));
  }

  /// Where this byte of it lies.
  [[nodiscard]] PQ_DEVICE Items from(unsigned byte) const {
    const auto split = static_cast<unsigned>(first.bytes);
    return byte < split ? first.items.from(byte) : second.items.from(byte - split);
  }
};

/// At least one word. It may have one byte more, before them or after; a negative one is absent.
struct Message {
  int leading_byte = -1;
  Joined body{};
  int trailing_byte = -1;
  bool has_two_trailing = false;  ///< Then `trailing_byte` holds both, the first in its low bits.
};

/// A sponge is made for one item, or for a run of items that it serves together. All the lanes that
/// hold it make the same calls, and it finds its own place in the buffers that they name.
template <class S>
concept Sponge =
    requires(S sponge, size_t count, unsigned streams, uint64_t ending, Items items, Field field,
             Message message, void (*work)(S&, unsigned), void (*streaming_work)(S&)) {
      // For a kernel that calls for_each with one stream, with several, or for_each_streaming.
      { S::traits } -> std::convertible_to<KernelTraits>;
      { S::seeded_traits } -> std::convertible_to<KernelTraits>;
      { S::streaming_traits } -> std::convertible_to<KernelTraits>;
      // Calls work(sponge, stream) with an empty sponge, for each of each item's streams.
      S::for_each(count, streams, work);
      S::for_each_streaming(count, streaming_work);
      S::for_each_streaming(count, streams, work);

      // Absorbs, pads and permutes. One of the next two calls then takes the output.
      sponge.absorb(message);
      // Its first 32 bytes, and the next 32 unless that buffer is absent.
      sponge.write_digest(items, items);
      // Any length of it, under for_each_streaming.
      sponge.stream(field);

      // Absorbs a 32-byte seed and its ending, and does not permute. An item's streams share one
      // seed.
      sponge.load_seed(items, ending);
      // After load_seed: an even number of words of output, to memory that is aligned to 16 bytes.
      sponge.template expand<2>(items);
    };

PQ_DEVICE Word as_word(uint64_t bits) {
  return {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)};
}

/// The last bit of the padding, in the high half of a block's last word.
inline constexpr uint32_t padding_end = 0x80000000;

/// The padding's first word, for a message whose leading byte has pushed `last_byte` out of its
/// whole words.
template <class F>
PQ_DEVICE uint64_t ending_of(const Message& message, uint32_t last_byte) {
  if (message.leading_byte >= 0) {
    return F::ending(last_byte, 1);
  }
  return message.trailing_byte < 0
             ? F::ending()
             : F::ending(message.trailing_byte, message.has_two_trailing ? 2 : 1);
}

/// For a sponge of one item: calls its `absorb_words(words, ending, word)`, where `word(i)` loads
/// word i of the message.
template <class S>
PQ_DEVICE void absorb_by_words(S& sponge, const Message& message) {
  using F = S::Function;
  const unsigned words = message.body.words();
  const auto split = static_cast<unsigned>(message.body.first.bytes / sizeof(Word));
  // Where word 0 would be, for each field. The second's may lie before its buffer, so it is a
  // number and no pointer.
  const auto address = [&](Field field) {
    return reinterpret_cast<uintptr_t>(hw::item<Word>(field.items, sponge.index));
  };
  const uintptr_t first = address(message.body.first);
  const uintptr_t second = address(message.body.second) - split * sizeof(Word);
  const auto word = [&](size_t i) {
    const uintptr_t place = (i < split ? first : second) + i * sizeof(Word);
    return hw::load(reinterpret_cast<const Word*>(place));  // NOLINT(performance-no-int-to-ptr)
  };
  if (message.leading_byte < 0) {
    return sponge.absorb_words(words, ending_of<F>(message, 0), word);
  }
  const auto byte_before = [&](unsigned i) -> uint32_t {
    return i == 0 ? message.leading_byte : word(i - 1).word[1] >> 24;
  };
  sponge.absorb_words(words, ending_of<F>(message, byte_before(words)), [&](unsigned i) {
    const auto [low, high] = word(i).word;
    return Word{{low << 8 | byte_before(i), hw::funnel_right(low, high, 24)}};
  });
}

}  // namespace pqbench::PQ_TARGET::keccak
