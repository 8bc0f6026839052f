// The SHA-3 functions (FIPS 202, section 6) on messages of whole 64-bit words, a thread or a warp
// to each.
#pragma once

#include "kernels/hash/keccak_warp.hpp"

namespace pqbench::PQ_TARGET::keccak {

template <unsigned rate_words, uint32_t domain_bits>
struct Sponge {
  static constexpr unsigned rate = rate_words;

  /// What follows a message's last whole word: up to three more bytes, then the domain's bits.
  static constexpr uint32_t ending(uint32_t bytes = 0, unsigned count = 0) {
    return bytes | domain_bits << 8 * count;
  }

  /// Absorbs and pads a last block of `words` < rate words, given by `message(i)`.
  template <class Message>
  static PQ_DEVICE void absorb_last(State& state, unsigned words, uint32_t end, Message message) {
    PQ_UNROLL
    for (unsigned i = 0; i < rate; ++i) {
      if (i < words) {
        state[i] = state[i] ^ message(i);
      } else if (i == words) {
        state[i].word[0] ^= end;
      }
    }
    state[rate - 1].word[1] ^= 0x80000000;
  }

  /// The state that holds the first block of output, for the `words` words given by `message(i)`.
  template <class Message>
  static PQ_DEVICE State digest(unsigned words, uint32_t end, Message message) {
    State state{};
    PQ_UNROLL_BY(1)
    for (unsigned first = 0; first <= words; first += rate) {
      if (words - first >= rate) {
        PQ_UNROLL
        for (unsigned i = 0; i < rate; ++i) {
          state[i] = state[i] ^ message(first + i);
        }
      } else {
        absorb_last(state, words - first, end, [&](unsigned i) { return message(first + i); });
      }
      permute(state);
    }
    return state;
  }

  /// The same by a whole warp, for `words` > 0. Each block is read while the one before is
  /// permuted.
  template <class Message>
  static PQ_DEVICE WarpState digest_by_warp(unsigned words, uint32_t end, Message message) {
    const unsigned lane = hw::lane();
    // A load with no condition on it is one that nothing waits for until its use.
    const auto read = [&](unsigned i) { return message(i < words ? i : words - 1); };
    WarpState state;
    Word next = read(lane);
    PQ_UNROLL_BY(1)
    for (unsigned first = 0; first <= words; first += rate) {
      const unsigned i = first + lane;
      const Word padding{{i == words ? end : 0, lane == rate - 1 ? 0x80000000 : 0}};
      state.word = state.word ^ (lane >= rate ? Word{} : i < words ? next : padding);
      next = read(i + rate);
      state.permute();
    }
    return state;
  }

  /// The state, not yet permuted, for a 32-byte seed in global memory and a short ending.
  static PQ_DEVICE State seeded(const Word* seed, uint32_t end) {
    State state{};
    absorb_last(state, 4, end, [&](unsigned i) { return hw::load(seed + i); });
    return state;
  }

  static PQ_DEVICE WarpState seeded_by_warp(const Word* seed, uint32_t end) {
    const unsigned lane = hw::lane();
    WarpState state;
    state.word = lane < 4 ? hw::load(seed + lane)
                          : Word{{lane == 4 ? end : 0, lane == rate - 1 ? 0x80000000 : 0}};
    return state;
  }
};

using Sha3_256 = Sponge<17, 0x06>;
using Sha3_512 = Sponge<9, 0x06>;
using Shake128 = Sponge<21, 0x1F>;
using Shake256 = Sponge<17, 0x1F>;

/// Hashes prefix || body for each item. Thread i holds the state of item i.
template <class Function>
struct Hash {
  static constexpr KernelTraits traits{.default_block = 128, .max_block = 128};
  static constexpr unsigned seed_words = 4;

  struct Args {
    size_t count = 0;
    Items prefix{};  ///< 32 bytes, or absent.
    Items body{};
    size_t body_bytes = 32;  ///< A multiple of 8.
    uint32_t ending = Function::ending();
    Items digest{};       ///< Takes output bytes 0 to 31.
    Items second_half{};  ///< Takes bytes 32 to 63, or is absent.
  };

  static PQ_DEVICE unsigned words_in(const Args& args) {
    return (args.prefix.base != nullptr ? seed_words : 0) +
           static_cast<unsigned>(args.body_bytes / sizeof(Word));
  }

  static PQ_DEVICE auto message(const Args& args, size_t index) {
    const bool has_prefix = args.prefix.base != nullptr;
    const Word* body = hw::item<Word>(args.body, index) - (has_prefix ? seed_words : 0);
    const Word* start = has_prefix ? hw::item<Word>(args.prefix, index) : body;
    return [=](size_t i) { return hw::load((i < seed_words ? start : body) + i); };
  }

  static PQ_DEVICE void run(const Args& args) {
    for (size_t index = hw::grid_thread(); index < args.count; index += hw::grid_threads()) {
      const State state = Function::digest(words_in(args), args.ending, message(args, index));
      PQ_UNROLL
      for (unsigned i = 0; i < seed_words; ++i) {
        hw::item<Word>(args.digest, index)[i] = state[i];
        if (args.second_half.base != nullptr) {
          hw::item<Word>(args.second_half, index)[i] = state[seed_words + i];
        }
      }
    }
  }

  struct ByWarp {
    static constexpr KernelTraits traits = warp_traits;
    using Args = Hash::Args;

    static PQ_DEVICE void run(const Args& args) {
      hw::for_each_by_warp(args.count, [&](size_t index) {
        const Word word =
            Function::digest_by_warp(words_in(args), args.ending, message(args, index)).word;
        const unsigned lane = hw::lane();
        if (lane < seed_words) {
          hw::item<Word>(args.digest, index)[lane] = word;
        } else if (lane < 2 * seed_words && args.second_half.base != nullptr) {
          hw::item<Word>(args.second_half, index)[lane - seed_words] = word;
        }
      });
    }
  };
};

template <class Function>
Launch hash_stage(const char* name, const typename Hash<Function>::Args& arguments) {
  return hw::launch_by_thread_or_warp<Hash<Function>>(name, arguments.count, arguments);
}

}  // namespace pqbench::PQ_TARGET::keccak
