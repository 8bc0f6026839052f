// The sponge with a warp to each state, and lane i to its word i.
#pragma once

#include "kernels/hash/keccak_warp.hpp"
#include "kernels/hash/sponge.hpp"

namespace pqbench::PQ_TARGET::keccak {

template <class F>
class WarpSponge {
  static constexpr unsigned rate = F::rate;

 public:
  using Function = F;
  /// Blocks of one warp spread over the most SMs.
  static constexpr KernelTraits traits{
      .default_block = warp_size, .max_block = 128, .unit = Unit::alu};
  static constexpr KernelTraits seeded_traits = traits;
  static constexpr KernelTraits streaming_traits = traits;

  size_t index = 0;
  WarpState state{};

  template <class Work>
  static PQ_DEVICE void for_each(size_t count, unsigned streams, Work work) {
    hw::for_each_by_warp(count * streams, [&](size_t place) {
      WarpSponge sponge{place / streams};
      work(sponge, static_cast<unsigned>(place - sponge.index * streams));
    });
  }

  template <class Work>
  static PQ_DEVICE void for_each_streaming(size_t count, Work work) {
    for_each(count, 1, [&](WarpSponge& sponge, unsigned /*stream*/) { work(sponge); });
  }

  template <class Work>
  static PQ_DEVICE void for_each_streaming(size_t count, unsigned streams, Work work) {
    for_each(count, streams, work);
  }

  PQ_DEVICE void absorb(const Message& message) { absorb_by_words(*this, message); }

  /// Each block is read while the one before is permuted.
  template <class Load>
  PQ_DEVICE void absorb_words(unsigned words, uint64_t ending, Load message) {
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

  PQ_DEVICE void load_seed(Items seeds, uint64_t ending) {
    const Word* seed = hw::item<Word>(seeds, index);
    const unsigned lane = hw::lane();
    state.word = lane < seed_words ? hw::load(seed + lane) : padding(lane == seed_words, ending);
  }

  PQ_DEVICE void permute() { state.permute(); }

  PQ_DEVICE void write_digest(Items digest, Items second_half) const {
    const unsigned lane = hw::lane();
    const Items half = lane < seed_words ? digest : second_half;
    if (lane < 2 * seed_words && half.base != nullptr) {
      hw::item<Word>(half, index)[lane % seed_words] = state.word;
    }
  }

  template <unsigned words>
  PQ_DEVICE void expand(Items output) {
    PQ_UNROLL_BY(1)
    for (unsigned done = 0; done < words; done += rate) {
      permute();
      write_block(output, done, words);
    }
  }

  PQ_DEVICE void stream(Field output) {
    const auto words = static_cast<unsigned>(output.bytes / sizeof(Word));
    for (unsigned done = 0; done < words; done += rate) {
      if (done > 0) {
        permute();
      }
      write_block(output.items, done, words);
    }
  }

 private:
  /// This lane's word of a last block, if it lies past the message.
  static PQ_DEVICE Word padding(bool takes_ending, uint64_t ending) {
    return as_word(takes_ending ? ending : 0) ^
           Word { {0, hw::lane() == rate - 1 ? padding_end : 0} };
  }

  PQ_DEVICE void write_block(Items output, unsigned done, unsigned words) const {
    if (const unsigned lane = hw::lane(); lane < rate && done + lane < words) {
      hw::item<Word>(output, index)[done + lane] = state.word;
    }
  }
};

}  // namespace pqbench::PQ_TARGET::keccak
