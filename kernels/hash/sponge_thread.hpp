// The sponge with a thread to each state.
#pragma once

#include <algorithm>

#include "base/sizes.hpp"
#include "kernels/hash/sponge.hpp"
#include "kernels/warp.hpp"

namespace pqbench::PQ_TARGET::keccak {

template <class F>
class ThreadSponge {
  static constexpr unsigned rate = F::rate;

 public:
  using Function = F;
  /// A block of output for each lane. The rates are odd, which avoids bank conflicts.
  using Blocks = std::array<std::array<Word, rate>, warp_size>;
  static constexpr KernelTraits traits{.default_block = 128, .max_block = 128, .unit = Unit::alu};
  static constexpr KernelTraits seeded_traits = traits;
  static constexpr KernelTraits streaming_traits{
      .default_block = 64, .max_block = 128, .shared_per_warp = sizeof(Blocks), .unit = Unit::alu};

  size_t index = 0;
  size_t count = 1;
  State state{};

  template <class Work>
  static PQ_DEVICE void for_each(size_t count, unsigned streams, Work work) {
    for (size_t place = hw::grid_thread(); place < count * streams; place += hw::grid_threads()) {
      ThreadSponge sponge{place / streams, count};
      work(sponge, static_cast<unsigned>(place - sponge.index * streams));
    }
  }

  template <class Work>
  static PQ_DEVICE void for_each_streaming(size_t count, Work work) {
    for_each_in_whole_warps(count, [&](size_t index) {
      ThreadSponge sponge{index, count};
      work(sponge);
    });
  }

  /// A warp takes the same stream of 32 items.
  template <class Work>
  static PQ_DEVICE void for_each_streaming(size_t count, unsigned streams, Work work) {
    hw::for_each_by_warp(divide_up(count, warp_size) * streams, [&](size_t run) {
      ThreadSponge sponge{std::min(run / streams * warp_size + hw::lane(), count - 1), count};
      work(sponge, static_cast<unsigned>(run % streams));
    });
  }

  PQ_DEVICE void absorb(const Message& message) { absorb_by_words(*this, message); }

  template <class Load>
  PQ_DEVICE void absorb_words(unsigned words, uint64_t ending, Load message) {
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
  template <class Load>
  PQ_DEVICE void load_last_block(unsigned words, uint64_t ending, Load message) {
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

  PQ_DEVICE void load_seed(Items seeds, uint64_t ending) {
    const Word* seed = hw::item<Word>(seeds, index);
    load_last_block(seed_words, ending, [&](unsigned i) { return hw::load(seed + i); });
  }

  PQ_DEVICE void permute() { keccak::permute(state); }

  PQ_DEVICE void write_digest(Items digest, Items second_half) const {
    PQ_UNROLL
    for (unsigned i = 0; i < seed_words; ++i) {
      hw::item<Word>(digest, index)[i] = state[i];
      if (second_half.base != nullptr) {
        hw::item<Word>(second_half, index)[i] = state[seed_words + i];
      }
    }
  }

  template <unsigned words>
  PQ_DEVICE void expand(Items output) {
    auto* pairs = hw::item<hw::Words<4>>(output, index);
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

  PQ_DEVICE void stream(Field output) {
    for (unsigned done = 0; done < output.bytes / sizeof(Word); done += rate) {
      if (done > 0) {
        permute();
      }
      write_block(output, done, hw::warp_shared<Blocks>());
    }
  }

  /// `absorb_words` and then `stream`, in a third of their code, for a kernel that must share the
  /// instruction cache with other work.
  template <class Load>
  PQ_DEVICE void absorb_and_stream(unsigned words, uint64_t ending, Load message, Field output,
                                   Blocks& blocks) {
    PQ_UNROLL_BY(1)
    for (unsigned first = 0, done = 0; done < output.bytes / sizeof(Word); first += rate) {
      const bool is_padded = words < first + rate;
      if (first <= words) {
        PQ_UNROLL
        for (unsigned i = 0; i < rate; ++i) {
          const unsigned left = words - first;
          state[i] = state[i] ^ (i < left ? message(first + i) : as_word(i == left ? ending : 0));
        }
        state[rate - 1].word[1] ^= is_padded ? padding_end : 0;
      }
      keccak::permute<1>(state);
      if (is_padded) {
        write_block(output, done, blocks);
        done += rate;
      }
    }
  }

 private:
  /// The warp writes its lanes' blocks together: scattered 8-byte stores would halve the rate.
  PQ_DEVICE void write_block(Field output, unsigned done, Blocks& blocks) const {
    const unsigned lane = hw::lane();
    const size_t first = index / warp_size * warp_size;
    const auto live = static_cast<unsigned>(std::min<size_t>(count - first, +warp_size));
    PQ_UNROLL
    for (unsigned i = 0; i < rate; ++i) {
      blocks[lane][i] = state[i];
    }
    hw::sync_warp();
    if (lane < rate && done + lane < output.bytes / sizeof(Word)) {
      PQ_UNROLL_BY(8)
      for (unsigned row = 0; row < live; ++row) {
        hw::item<Word>(output.items, first + row)[done + lane] = blocks[row][lane];
      }
    }
    hw::sync_warp();
  }
};

}  // namespace pqbench::PQ_TARGET::keccak
