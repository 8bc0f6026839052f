// SHA-256 (FIPS 180-4) on messages of whole 32-bit words, a thread to each.
#pragma once

#include "kernels/hw/hw.hpp"

namespace pqbench::PQ_TARGET::sha2 {

/// As bytes lie in memory, so each word is the reverse of the standard's.
using Digest = hw::Fragment<8>;

/// Sections 4.2.2 and 5.3.3: the fractions of the primes' square and cube roots.
struct Constants {
  std::array<uint32_t, 8> initial{};
  std::array<uint32_t, 64> round{};

  constexpr Constants() {
    for (unsigned count = 0, number = 2; count < round.size(); ++number) {
      unsigned divisor = 2;
      while (number % divisor != 0) {
        ++divisor;
      }
      if (divisor == number) {
        if (count < initial.size()) {
          initial[count] = root_fraction(number, 2);
        }
        round[count++] = root_fraction(number, 3);
      }
    }
  }

  /// Newton's method, in a double, which has 17 bits to spare.
  static constexpr uint32_t root_fraction(double number, int degree) {
    double root = 7;
    for (int step = 0; step < 12; ++step) {
      root -= (root - number / (degree == 2 ? root : root * root)) / degree;
    }
    return static_cast<uint32_t>(static_cast<uint64_t>(root * 0x1p32));
  }
};

PQ_DEVICE uint32_t rotate(uint32_t x, unsigned bits) { return hw::funnel_right(x, x, bits); }
PQ_DEVICE uint32_t reverse_bytes(uint32_t x) { return hw::pick_bytes(x, 0, 0x0123); }

/// Section 6.2.2, with the schedule kept as its last 16 words.
PQ_DEVICE void compress(Digest& state, hw::Fragment<16> w) {
  Digest v = state;
  PQ_UNROLL_BY(1)
  for (unsigned first = 0; first < 64; first += 16) {
    if (first > 0) {
      PQ_UNROLL
      for (unsigned i = 0; i < 16; ++i) {
        const uint32_t early = w[(i + 1) % 16];
        const uint32_t late = w[(i + 14) % 16];
        w[i] += hw::xor3(rotate(early, 7), rotate(early, 18), early >> 3) + w[(i + 9) % 16] +
                hw::xor3(rotate(late, 17), rotate(late, 19), late >> 10);
      }
    }
    PQ_UNROLL
    for (unsigned i = 0; i < 16; ++i) {
      const auto [a, b, c, d, e, f, g, h] = v;
      const uint32_t t1 = h + hw::xor3(rotate(e, 6), rotate(e, 11), rotate(e, 25)) +
                          ((e & f) ^ (~e & g)) + hw::uniform_table<Constants>.round[first + i] +
                          w[i];
      const uint32_t t2 =
          hw::xor3(rotate(a, 2), rotate(a, 13), rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      v = {t1 + t2, a, b, c, d + t1, e, f, g};
    }
  }
  PQ_UNROLL
  for (unsigned i = 0; i < 8; ++i) {
    state[i] += v[i];
  }
}

/// Of the `words` words given by `message(i)`.
template <class Message>
PQ_DEVICE Digest digest(unsigned words, Message message) {
  Digest state = hw::uniform_table<Constants>.initial;
  for (unsigned first = 0; first < words + 3; first += 16) {
    hw::Fragment<16> block;
    PQ_UNROLL
    for (unsigned i = 0; i < 16; ++i) {
      block[i] = first + i < words    ? reverse_bytes(message(first + i))
                 : first + i == words ? 0x80000000
                                      : 0;
    }
    if (first + 16 >= words + 3) {
      block[15] = 32 * words;
    }
    compress(state, block);
  }
  PQ_UNROLL
  for (uint32_t& word : state) {
    word = reverse_bytes(word);
  }
  return state;
}

/// Hashes prefix || body for each item.
struct Hash {
  static constexpr KernelTraits traits{.default_block = 128, .max_block = 512, .unit = Unit::alu};

  struct Args {
    size_t count;
    Items prefix;  ///< 32 bytes, or absent.
    Items body;
    size_t body_bytes;
    Items digest;
  };

  static Writes writes(const Args& args) { return {args.digest}; }

  static PQ_DEVICE void run(const Args& args) {
    const unsigned prefix_words = args.prefix.base != nullptr ? 8 : 0;
    for (size_t index = hw::grid_thread(); index < args.count; index += hw::grid_threads()) {
      const auto* prefix = hw::item<uint32_t>(args.prefix, index);
      const auto* body = hw::item<uint32_t>(args.body, index);
      const Digest result =
          digest(prefix_words + static_cast<unsigned>(args.body_bytes / 4), [&](unsigned i) {
            return hw::load(i < prefix_words ? prefix + i : body + (i - prefix_words));
          });
      hw::item<hw::Words<4>>(args.digest, index)[0] = {hw::part<4>(result, 0)};
      hw::item<hw::Words<4>>(args.digest, index)[1] = {hw::part<4>(result, 1)};
    }
  }
};

}  // namespace pqbench::PQ_TARGET::sha2
