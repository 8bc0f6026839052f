// The SHA-3 functions (FIPS 202, section 6), behind one interface. A kernel that is written against
// the Sponge concept runs with a thread or a warp to each state.
#pragma once

#include <algorithm>
#include <concepts>

#include "kernels/hash/keccak_warp.hpp"
#include "kernels/warp.hpp"

namespace pqbench::PQ_TARGET::keccak {

inline constexpr unsigned seed_words = 4;

template <unsigned rate_words, uint32_t domain_bits>
struct SpongeFunction {
  static constexpr unsigned rate = rate_words;

  /// What follows a message's last whole word: up to seven more bytes, then the domain's bits.
  static constexpr uint64_t ending(uint64_t bytes = 0, unsigned count = 0) {
    return bytes | uint64_t{domain_bits} << 8 * count;
  }
};

using Sha3_256 = SpongeFunction<17, 0x06>;
using Sha3_512 = SpongeFunction<9, 0x06>;
using Shake128 = SpongeFunction<21, 0x1F>;
using Shake256 = SpongeFunction<17, 0x1F>;

/// A new sponge is empty. All the lanes that hold one make the same calls.
template <class S>
concept Sponge = requires(S sponge, size_t count, unsigned words, uint64_t ending, Word* memory,
                          Items items, void (*work)(size_t), Word (*message)(unsigned)) {
  // For a kernel that calls for_each, and for one that calls for_each_streaming.
  { S::traits } -> std::convertible_to<KernelTraits>;
  { S::streaming_traits } -> std::convertible_to<KernelTraits>;
  // Each calls work(i) for every i < count, on the lanes that hold sponge i.
  S::for_each(count, work);
  S::for_each_streaming(count, work);

  // Absorbs words > 0 words and their ending, and permutes: the first block of output is there.
  sponge.absorb(words, ending, message);
  // Words 4n to 4n + 3 of that block, for the template argument n.
  sponge.template write_seed<0>(memory);
  // So many words of output to item i of count, under for_each_streaming.
  sponge.stream(words, items, count, count);

  // Absorbs a 32-byte seed in global memory, and does not permute.
  sponge.load_seed(memory, ending);
  sponge.permute();
  // After load_seed: an even number of words of output, to memory that is aligned to 16 bytes.
  sponge.template expand<2>(memory);
};

PQ_DEVICE Word as_word(uint64_t bits) {
  return {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)};
}

/// The last bit of the padding, in the high half of a block's last word.
inline constexpr uint32_t padding_end = 0x80000000;

/// A thread holds the state.
template <class F>
class ThreadSponge {
  static constexpr unsigned rate = F::rate;
  /// A block of output for each lane. The rates are odd, which avoids bank conflicts.
  using Blocks = std::array<std::array<Word, rate>, warp_size>;

 public:
  using Function = F;
  static constexpr KernelTraits traits{.default_block = 128, .max_block = 128, .unit = Unit::alu};
  static constexpr KernelTraits streaming_traits{
      .default_block = 64, .max_block = 128, .shared_per_warp = sizeof(Blocks), .unit = Unit::alu};

  State state{};

  template <class Work>
  static PQ_DEVICE void for_each(size_t count, Work work) {
    for (size_t index = hw::grid_thread(); index < count; index += hw::grid_threads()) {
      work(index);
    }
  }

  template <class Work>
  static PQ_DEVICE void for_each_streaming(size_t count, Work work) {
    for_each_in_whole_warps(count, work);
  }

  template <class Message>
  PQ_DEVICE void absorb(unsigned words, uint64_t ending, Message message) {
    PQ_UNROLL_BY(1)
    for (unsigned first = 0; first <= words; first += rate) {
      if (words - first >= rate) {
        PQ_UNROLL
        for (unsigned i = 0; i < rate; ++i) {
          state[i] = state[i] ^ message(first + i);
        }
      } else {
        load_last_block(words - first, ending, [&](unsigned i) { return message(first + i); });
      }
      permute();
    }
  }

  /// Absorbs and pads `words` < rate words, and does not permute.
  template <class Message>
  PQ_DEVICE void load_last_block(unsigned words, uint64_t ending, Message message) {
    PQ_UNROLL
    for (unsigned i = 0; i < rate; ++i) {
      if (i < words) {
        state[i] = state[i] ^ message(i);
      } else if (i == words) {
        state[i] = state[i] ^ as_word(ending);
      }
    }
    state[rate - 1].word[1] ^= padding_end;
  }

  PQ_DEVICE void load_seed(const Word* seed, uint64_t ending) {
    load_last_block(seed_words, ending, [&](unsigned i) { return hw::load(seed + i); });
  }

  PQ_DEVICE void permute() { keccak::permute(state); }

  template <unsigned n>
  PQ_DEVICE void write_seed(Word* output) const {
    PQ_UNROLL
    for (unsigned i = 0; i < seed_words; ++i) {
      output[i] = state[n * seed_words + i];
    }
  }

  template <unsigned words>
  PQ_DEVICE void expand(Word* output) {
    auto* pairs = reinterpret_cast<hw::Words<4>*>(output);
    Word previous{};
    PQ_UNROLL
    for (unsigned i = 0; i < words; ++i) {
      if (i == 0) {
        permute_sparse(state);
      } else if (i % rate == 0) {
        permute();
      }
      const Word next = state[i % rate];
      if (i % 2 == 1) {
        pairs[i / 2] = {previous.word[0], previous.word[1], next.word[0], next.word[1]};
      }
      previous = next;
    }
  }

  /// The warp writes its lanes' blocks together: scattered 8-byte stores would halve the rate.
  PQ_DEVICE void stream(unsigned words, Items output, size_t index, size_t count) {
    auto& blocks = hw::warp_shared<Blocks>();
    const unsigned lane = hw::lane();
    const size_t first = index / warp_size * warp_size;
    const auto live = static_cast<unsigned>(std::min<size_t>(count - first, +warp_size));
    for (unsigned done = 0; done < words; done += rate) {
      if (done > 0) {
        permute();
      }
      PQ_UNROLL
      for (unsigned i = 0; i < rate; ++i) {
        blocks[lane][i] = state[i];
      }
      hw::sync_warp();
      if (lane < rate && done + lane < words) {
        PQ_UNROLL_BY(8)
        for (unsigned row = 0; row < live; ++row) {
          hw::item<Word>(output, first + row)[done + lane] = blocks[row][lane];
        }
      }
      hw::sync_warp();
    }
  }
};

/// A warp holds the state, and lane i its word i.
template <class F>
class WarpSponge {
  static constexpr unsigned rate = F::rate;

 public:
  using Function = F;
  /// Blocks of one warp spread over the most SMs.
  static constexpr KernelTraits traits{
      .default_block = warp_size, .max_block = 128, .unit = Unit::alu};
  static constexpr KernelTraits streaming_traits = traits;

  WarpState state;

  template <class Work>
  static PQ_DEVICE void for_each(size_t count, Work work) {
    hw::for_each_by_warp(count, work);
  }

  template <class Work>
  static PQ_DEVICE void for_each_streaming(size_t count, Work work) {
    for_each(count, work);
  }

  /// Each block is read while the one before is permuted.
  template <class Message>
  PQ_DEVICE void absorb(unsigned words, uint64_t ending, Message message) {
    const unsigned lane = hw::lane();
    // A load with no condition on it is one that nothing waits for until its use.
    const auto read = [&](unsigned i) { return message(i < words ? i : words - 1); };
    Word next = read(lane);
    PQ_UNROLL_BY(1)
    for (unsigned first = 0; first <= words; first += rate) {
      const unsigned i = first + lane;
      const Word last = padding(i == words, ending);
      state.word = state.word ^ (lane >= rate ? Word{} : i < words ? next : last);
      next = read(i + rate);
      permute();
    }
  }

  PQ_DEVICE void load_seed(const Word* seed, uint64_t ending) {
    const unsigned lane = hw::lane();
    state.word = lane < seed_words ? hw::load(seed + lane) : padding(lane == seed_words, ending);
  }

  PQ_DEVICE void permute() { state.permute(); }

  template <unsigned n>
  PQ_DEVICE void write_seed(Word* output) const {
    if (const unsigned i = hw::lane() - n * seed_words; i < seed_words) {
      output[i] = state.word;
    }
  }

  template <unsigned words>
  PQ_DEVICE void expand(Word* output) {
    PQ_UNROLL_BY(1)
    for (unsigned done = 0; done < words; done += rate) {
      permute();
      write_block(output, done, words);
    }
  }

  PQ_DEVICE void stream(unsigned words, Items output, size_t index, size_t /*count*/) {
    for (unsigned done = 0; done < words; done += rate) {
      if (done > 0) {
        permute();
      }
      write_block(hw::item<Word>(output, index), done, words);
    }
  }

 private:
  /// This lane's word of a last block, if it lies past the message.
  static PQ_DEVICE Word padding(bool takes_ending, uint64_t ending) {
    return as_word(takes_ending ? ending : 0) ^
           Word { {0, hw::lane() == rate - 1 ? padding_end : 0} };
  }

  PQ_DEVICE void write_block(Word* output, unsigned done, unsigned words) const {
    if (const unsigned lane = hw::lane(); lane < rate && done + lane < words) {
      output[done + lane] = state.word;
    }
  }
};

}  // namespace pqbench::PQ_TARGET::keccak
