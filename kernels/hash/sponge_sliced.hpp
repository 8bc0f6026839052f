// The sponge with a warp to 64 items, bit-sliced.
//
// Bytes enter and leave a *window* of 64 at a time. Each lane takes four of those bytes in the 32
// items of one group: neighbouring lanes so touch neighbouring memory, and a lane's 32 x 32 bits,
// transposed in its registers, are 32 planes. They change lanes in shared memory. Windows follow
// the stream, not its blocks, so that every lane has work.
#pragma once

#include <algorithm>

#include "base/sizes.hpp"
#include "kernels/hash/keccak_sliced.hpp"
#include "kernels/hash/sponge.hpp"

namespace pqbench::PQ_TARGET::keccak {

/// Eight words of 64 states, as planes. The spare ones keep all accesses free of bank conflicts.
struct SlicedWindow {
  static constexpr unsigned words = 8;

  struct Group {
    std::array<std::array<Planes, 9>, 2 * words> halves;
    std::array<Planes, 4> spare;
  };
  std::array<Group, 2> groups;
};

/// A 32-byte seed of 64 states, which each lane keeps its own planes of.
using SlicedSeed = std::array<std::array<Planes, warp_size>, seed_words>;

/// Up to 64 items that a warp serves together, and one of their streams.
struct SlicedRun {
  size_t first;
  unsigned live;
  unsigned stream;
  bool is_repeated;  ///< The warp's last run had the same items, so their seed is sliced already.
};

/// Calls `work(run)` for each stream of each 64 items. A warp takes neighbouring streams.
template <class Work>
PQ_DEVICE void for_each_sliced_run(size_t count, unsigned streams, Work work) {
  const size_t runs = divide_up(count, sliced_sponges) * streams;
  const size_t warps = hw::grid_threads() / warp_size;
  const size_t share = divide_up(runs, warps);
  const size_t start = hw::grid_warp() * share;
  size_t first = start / streams * sliced_sponges;
  auto stream = static_cast<unsigned>(start % streams);
  for (unsigned done = 0; done < share && first < count; ++done) {
    const auto live = static_cast<unsigned>(std::min<size_t>(count - first, +sliced_sponges));
    work(SlicedRun{first, live, stream, done > 0 && stream > 0});
    if (++stream == streams) {
      stream = 0;
      first += sliced_sponges;
    }
  }
}

template <class F>
class SlicedSponge {
  static constexpr unsigned rate = F::rate;
  static constexpr unsigned window_words = SlicedWindow::words;
  using Square = hw::Fragment<32>;

  struct Shared {
    SlicedWindow window;
    SlicedSeed seed;
  };

 public:
  using Function = F;
  /// A block of 384 leaves a thread the 168 registers that let three warps share a scheduler.
  static constexpr KernelTraits traits{
      .default_block = 128, .max_block = 384, .shared_per_warp = sizeof(Shared), .unit = Unit::alu};
  /// Four streams share the cost of slicing their seed.
  static constexpr KernelTraits seeded_traits = [](KernelTraits shared) {
    shared.passes = 4;
    return shared;
  }(traits);
  static constexpr KernelTraits streaming_traits = traits;

  SlicedState<> state;

  /// The states past the batch's end hash zeros, and write nothing.
  PQ_DEVICE SlicedSponge(SlicedWindow& window, SlicedSeed& seed, SlicedRun run)
      : window_(window), seed_(seed), run_(run) {}

  template <class Work>
  static PQ_DEVICE void for_each(size_t count, unsigned streams, Work work) {
    auto& shared = hw::warp_shared<Shared>();
    for_each_sliced_run(count, streams, [&](SlicedRun run) {
      SlicedSponge sponge(shared.window, shared.seed, run);
      work(sponge, run.stream);
    });
  }

  template <class Work>
  static PQ_DEVICE void for_each_streaming(size_t count, Work work) {
    for_each(count, 1, [&](SlicedSponge& sponge, unsigned /*stream*/) { work(sponge); });
  }

  template <class Work>
  static PQ_DEVICE void for_each_streaming(size_t count, unsigned streams, Work work) {
    for_each(count, streams, work);
  }

  PQ_DEVICE void absorb(const Message& message) {
    const unsigned words = message.body.words();
    // A leading byte pushes the last one into a word more.
    const unsigned loaded = words + (message.leading_byte < 0 ? 0 : 1);
    PQ_UNROLL_BY(1)
    for (unsigned first = 0; first <= words; first += rate) {
      const unsigned end = std::min(first + rate, loaded);
      PQ_UNROLL_BY(1)
      for (unsigned from = first / window_words * window_words; from < end; from += window_words) {
        if (from >= first) {
          read_window(message, from);
        }
        for_words_in_window(first, from, end, [&](unsigned i, Planes& planes) { add(i, planes); });
      }
      if (words - first < rate) {
        pad(words - first, ending_of<F>(message, 0));
      }
      state.permute();
    }
  }

  PQ_DEVICE void write_digest(Items digest, Items second_half) {
    constexpr size_t bytes = seed_words * sizeof(Word);
    write_block({{digest, bytes}, {second_half, second_half.base != nullptr ? bytes : 0}}, 0,
                window_words);
  }

  PQ_DEVICE void stream(Field output) {
    const Joined whole{output};
    PQ_UNROLL_BY(1)
    for (unsigned first = 0; first < whole.words(); first += rate) {
      if (first > 0) {
        state.permute();
      }
      write_block(whole, first, whole.words());
    }
  }

  PQ_DEVICE void load_seed(Items seeds, uint64_t ending) {
    if (!run_.is_repeated) {
      read_window({.body = {{seeds, seed_words * sizeof(Word)}}}, 0);
      for_words_in_window(0, 0, seed_words, [&](unsigned i, Planes& planes) {
        seed_[i % seed_words][hw::lane()] = planes;
      });
    }
    PQ_UNROLL
    for (unsigned i = 0; i < seed_words; ++i) {
      state.word[i] = seed_[i][hw::lane()];
    }
    pad(seed_words, ending);
  }

  template <unsigned words>
  PQ_DEVICE void expand(Items output) {
    if constexpr (words <= rate) {
      state.permute_sparse();
      write_block({{output, words * sizeof(Word)}}, 0, words);
    } else {
      state.permute();
      stream({output, words * sizeof(Word)});
    }
  }

 private:
  static PQ_DEVICE void transpose(Square& bits) {
    exchange_all<16>(bits);
    exchange_all<8>(bits);
    exchange_all<4>(bits);
    exchange_all<2>(bits);
    exchange_all<1>(bits);
  }

  template <unsigned distance>
  static PQ_DEVICE void exchange_all(Square& bits) {
    PQ_UNROLL
    for (unsigned i = 0; i < bits.size(); ++i) {
      if ((i & distance) == 0) {
        exchange_bits<distance>(bits[i], bits[i + distance]);
      }
    }
  }

  /// The half word of a window, and the group, that this lane moves to and from global memory.
  static PQ_DEVICE unsigned my_half() { return hw::lane() % 16; }
  static PQ_DEVICE unsigned my_group() { return hw::lane() / 16; }

  /// Calls `use(s, address)` for each item s of this lane's group that the batch has, if `wanted`.
  template <class T, class Use>
  PQ_DEVICE void for_my_items(Items items, bool wanted, Use use) const {
    std::byte* first = hw::item<std::byte>(items, run_.first + 32 * my_group());
    const auto stride = static_cast<uint32_t>(items.stride);
    const auto for_first = [&](unsigned count) {
      std::byte* item = first;
      PQ_UNROLL
      for (unsigned s = 0; s < 32; ++s, item = hw::advance(item, stride, 1)) {
        if (s < count) {
          use(s, reinterpret_cast<T*>(item));
        }
      }
    };
    // A whole group, as nearly all are, is spared a test for each item.
    if (wanted && run_.live == sliced_sponges) {
      for_first(32);
    } else if (wanted) {
      for_first(run_.live - std::min(run_.live, 32 * my_group()));
    }
  }

  /// Fills the window with the message's words from `from` on, and with zeros past its end.
  PQ_DEVICE void read_window(const Message& message, unsigned from) {
    const unsigned byte = from * sizeof(Word) + 4 * my_half();
    const unsigned bytes = message.body.words() * sizeof(Word);
    Square bits{};
    for_my_items<uint32_t>(message.body.from(std::min(byte, bytes - 4)), byte < bytes,
                           [&](unsigned s, const uint32_t* half) { bits[s] = hw::load(half); });
    if (message.leading_byte >= 0) {
      PQ_UNROLL
      for (uint32_t& half : bits) {
        half = half << 8 | (byte == 0 ? message.leading_byte : 0);
      }
      for_my_items<uint8_t>(message.body.from(std::min(byte - 1, bytes - 1)), byte - 1 < bytes,
                            [&](unsigned s, const uint8_t* last) { bits[s] |= hw::load(last); });
    }
    transpose(bits);
    hw::sync_warp();
    PQ_UNROLL
    for (unsigned i = 0; i < 8; ++i) {
      window_.groups[my_group()].halves[my_half()][i] = {hw::part<4>(bits, i)};
    }
    hw::sync_warp();
  }

  PQ_DEVICE void write_window(const Joined& output, unsigned from) {
    const unsigned byte = from * sizeof(Word) + 4 * my_half();
    const unsigned bytes = output.words() * sizeof(Word);
    Square bits;
    hw::sync_warp();
    PQ_UNROLL
    for (unsigned i = 0; i < bits.size(); i += 4) {
      const Planes planes = window_.groups[my_group()].halves[my_half()][i / 4];
      PQ_UNROLL
      for (unsigned j = 0; j < 4; ++j) {
        bits[i + j] = planes.word[j];
      }
    }
    hw::sync_warp();
    transpose(bits);
    for_my_items<uint32_t>(output.from(std::min(byte, bytes - 4)), byte < bytes,
                           [&](unsigned s, uint32_t* half) { *half = bits[s]; });
  }

  /// The state's word i is word `first + i` of a stream, and the window starts at word `from`.
  /// Calls `use(i, planes)` with this lane's place in the window, for each word there that is
  /// before `end`.
  template <class Use>
  PQ_DEVICE void for_words_in_window(unsigned first, unsigned from, unsigned end, Use use) {
    const unsigned nibble = state.nibble();
    auto& halves = window_.groups[state.group()].halves;
    const unsigned words = std::min(end - from, +window_words);
    PQ_UNROLL
    for (unsigned i = 0; i < rate; ++i) {
      if (const unsigned place = first + i - from; place < words) {
        use(i, halves[2 * place + nibble / 8][nibble % 8]);
      }
    }
  }

  /// Gives out the state as the stream's words from `first` on. A window that they leave partly
  /// filled waits for the next block, unless the stream ends in it.
  PQ_DEVICE void write_block(const Joined& output, unsigned first, unsigned words) {
    const unsigned end = std::min(first + rate, words);
    hw::sync_warp();
    PQ_UNROLL_BY(1)
    for (unsigned from = first / window_words * window_words; from < end; from += window_words) {
      for_words_in_window(first, from, end,
                          [&](unsigned i, Planes& planes) { planes = state.word[i]; });
      if (from + window_words <= end || end == words) {
        write_window(output, from);
      }
    }
  }

  PQ_DEVICE void add(unsigned i, Planes planes) {
    PQ_UNROLL
    for (unsigned j = 0; j < 4; ++j) {
      state.word[i].word[j] ^= planes.word[j];
    }
  }

  PQ_DEVICE void pad(unsigned words, uint64_t ending) {
    PQ_UNROLL
    for (unsigned i = 0; i < rate; ++i) {
      if (i == words) {
        state.add_to_all(i, ending);
      }
    }
    state.add_to_all(rate - 1, uint64_t{padding_end} << 32);
  }

  SlicedWindow& window_;
  SlicedSeed& seed_;
  SlicedRun run_;
};

}  // namespace pqbench::PQ_TARGET::keccak
