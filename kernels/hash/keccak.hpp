// Keccak-f[1600] (FIPS 202, section 3). One thread holds a whole state in 50 registers: a round is
// 122 three-input logic instructions and 58 funnel shifts.
#pragma once

#include "kernels/hw/hw.hpp"

namespace pqbench::PQ_TARGET::keccak {

/// A 64-bit lane of the state as its low and high halves.
using Word = hw::Words<2>;
using State = std::array<Word, 25>;

inline constexpr unsigned rounds = 24;

/// Algorithms 5 and 6.
struct RoundConstants {
  std::array<Word, rounds> at{};

  constexpr RoundConstants() {
    unsigned feedback = 1;
    for (Word& constant : at) {
      for (unsigned j = 0; j < 7; ++j) {
        const unsigned bit = (1U << j) - 1;
        constant.word[bit / 32] |= (feedback & 1) << bit % 32;
        feedback = (feedback << 1 ^ (feedback >> 7) * 0x71) & 0xFF;
      }
    }
  }
};

/// Algorithm 2: how far rho rotates the word at x + 5y.
constexpr std::array<unsigned, 25> rho_offsets() {
  std::array<unsigned, 25> offsets{};
  for (unsigned t = 0, x = 1, y = 0; t < 24; ++t) {
    offsets[x + 5 * y] = (t + 1) * (t + 2) / 2 % 64;
    x = std::exchange(y, (2 * x + 3 * y) % 5);
  }
  return offsets;
}

PQ_DEVICE Word operator^(Word a, Word b) { return {a.word[0] ^ b.word[0], a.word[1] ^ b.word[1]}; }

PQ_DEVICE Word xor3(Word a, Word b, Word c) {
  return {hw::xor3(a.word[0], b.word[0], c.word[0]), hw::xor3(a.word[1], b.word[1], c.word[1])};
}

PQ_DEVICE Word chi(Word a, Word b, Word c) {
  return {a.word[0] ^ (~b.word[0] & c.word[0]), a.word[1] ^ (~b.word[1] & c.word[1])};
}

PQ_DEVICE Word rotate_left(Word x, unsigned bits) {
  const unsigned right = (64 - bits) % 64;
  const uint32_t low = x.word[right / 32];
  const uint32_t high = x.word[1 - right / 32];
  return {hw::funnel_right(low, high, right), hw::funnel_right(high, low, right)};
}

/// Swaps x's bits at the places that have the bit `distance` with y's at those that lack it. It is
/// one step of a transposition.
template <unsigned distance>
PQ_DEVICE void exchange_bits(uint32_t& x, uint32_t& y) {
  const uint32_t old = x;
  if constexpr (distance >= 8) {
    x = hw::pick_bytes(old, y, distance == 8 ? 0x6240 : 0x5410);
    y = hw::pick_bytes(old, y, distance == 8 ? 0x7351 : 0x7632);
  } else {
    constexpr uint32_t kept = 0xFFFFFFFF / ((1U << distance) + 1);
    x = hw::pick_bits(kept, old, y << distance);
    y = hw::pick_bits(kept, old >> distance, y);
  }
}

PQ_DEVICE void round(State& a, Word round_constant) {
  constexpr std::array<unsigned, 25> rho = rho_offsets();
  std::array<Word, 5> parity;
  PQ_UNROLL_ON_HOST_TOO
  for (unsigned x = 0; x < 5; ++x) {
    parity[x] = xor3(xor3(a[x], a[x + 5], a[x + 10]), a[x + 15], a[x + 20]);
  }
  State b;
  PQ_UNROLL_ON_HOST_TOO
  for (unsigned x = 0; x < 5; ++x) {
    const Word next_column = rotate_left(parity[(x + 1) % 5], 1);
    PQ_UNROLL_ON_HOST_TOO
    for (unsigned y = 0; y < 5; ++y) {
      const Word theta = xor3(a[x + 5 * y], parity[(x + 4) % 5], next_column);
      b[y + 5 * ((2 * x + 3 * y) % 5)] = rotate_left(theta, rho[x + 5 * y]);
    }
  }
  PQ_UNROLL_ON_HOST_TOO
  for (unsigned i = 0; i < 25; ++i) {
    const unsigned row = i / 5 * 5;
    a[i] = chi(b[i], b[row + (i + 1) % 5], b[row + (i + 2) % 5]);
  }
  a[0] = a[0] ^ round_constant;
}

/// Unrolled whole, the rounds overflow the instruction cache.
template <unsigned unrolled_rounds = 2>
PQ_DEVICE void permute(State& state) {
  PQ_UNROLL_BY(unrolled_rounds)
  for (unsigned i = 0; i < rounds; ++i) {
    round(state, hw::uniform_table<RoundConstants>.at[i]);
  }
}

/// The same with its first and last rounds apart, where the compiler drops the work on words that
/// are constant or never read.
PQ_DEVICE void permute_sparse(State& state) {
  constexpr RoundConstants constants;
  round(state, constants.at.front());
  PQ_UNROLL_BY(2)
  for (unsigned i = 1; i < rounds - 1; ++i) {
    round(state, hw::uniform_table<RoundConstants>.at[i]);
  }
  round(state, constants.at.back());
}

}  // namespace pqbench::PQ_TARGET::keccak
