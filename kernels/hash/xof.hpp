// SHAKE with an input and an output of any length. A sponge is serial, so a thread holds an item's.
// The warp writes each block of output together, since scattered 8-byte stores would halve the
// rate.
#pragma once

#include <algorithm>

#include "kernels/hash/sponge.hpp"

namespace pqbench::PQ_TARGET::keccak {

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

template <class Function>
struct Xof {
  /// Both rates are odd, which keeps the rows free of bank conflicts.
  using Shared = std::array<std::array<Word, Function::rate>, warp_size>;
  static constexpr KernelTraits traits{
      .default_block = 64, .max_block = 128, .shared_per_warp = sizeof(Shared)};
  using Args = XofArgs;

  /// Gives `digest` the message, as Sponge::digest takes it.
  template <class Digest>
  static PQ_DEVICE auto absorb(const Args& args, size_t index, Digest digest) {
    const auto first_words = static_cast<unsigned>(args.first.bytes / sizeof(Word));
    const auto words = static_cast<unsigned>(first_words + args.second.bytes / sizeof(Word));
    const Word* first = hw::item<Word>(args.first.items, index);
    const Word* second = hw::item<Word>(args.second.items, index);
    const auto word = [&](unsigned i) {
      return hw::load(i < first_words ? first + i : second + (i - first_words));
    };
    if (args.leading_byte < 0) {
      return digest(words, Function::ending(), word);
    }
    const auto byte_before = [&](unsigned i) {
      return i == 0 ? args.leading_byte : word(i - 1).word[1] >> 24;
    };
    return digest(words, Function::ending(byte_before(words), 1), [&](unsigned i) {
      const Word whole = word(i);
      return Word{{whole.word[0] << 8 | byte_before(i),
                   hw::funnel_right(whole.word[0], whole.word[1], 24)}};
    });
  }

  static PQ_DEVICE void run(const Args& args) {
    auto& blocks = hw::warp_shared<Shared>();
    const unsigned lane = hw::lane();
    const auto words = static_cast<unsigned>(args.output.bytes / sizeof(Word));
    for (size_t first = hw::grid_thread() - lane; first < args.count; first += hw::grid_threads()) {
      const auto live = static_cast<unsigned>(std::min<size_t>(args.count - first, +warp_size));
      State state = absorb(args, first + std::min(lane, live - 1),
                           [](auto... message) { return Function::digest(message...); });
      for (unsigned done = 0; done < words; done += Function::rate) {
        if (done > 0) {
          permute(state);
        }
        PQ_UNROLL
        for (unsigned i = 0; i < Function::rate; ++i) {
          blocks[lane][i] = state[i];
        }
        hw::sync_warp();
        if (lane < Function::rate && done + lane < words) {
          PQ_UNROLL_BY(8)
          for (unsigned row = 0; row < live; ++row) {
            hw::item<Word>(args.output.items, first + row)[done + lane] = blocks[row][lane];
          }
        }
        hw::sync_warp();
      }
    }
  }

  struct ByWarp {
    static constexpr KernelTraits traits = warp_traits;
    using Args = XofArgs;

    static PQ_DEVICE void run(const Args& args) {
      const unsigned lane = hw::lane();
      const auto words = static_cast<unsigned>(args.output.bytes / sizeof(Word));
      hw::for_each_by_warp(args.count, [&](size_t index) {
        WarpState state = absorb(
            args, index, [](auto... message) { return Function::digest_by_warp(message...); });
        for (unsigned done = 0; done < words; done += Function::rate) {
          if (done > 0) {
            state.permute();
          }
          if (lane < Function::rate && done + lane < words) {
            hw::item<Word>(args.output.items, index)[done + lane] = state.word;
          }
        }
      });
    }
  };
};

template <class Function>
Launch xof_stage(const char* name, const XofArgs& arguments) {
  return hw::launch_by_thread_or_warp<Xof<Function>>(name, arguments.count, arguments);
}

}  // namespace pqbench::PQ_TARGET::keccak
