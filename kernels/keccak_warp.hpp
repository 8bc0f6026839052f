// Keccak-f[1600] with a state spread over a warp: lane x + 5y holds that word, and the last seven
// lanes hold junk. A permutation takes a third of one thread's time, at a sixth of the card's rate,
// so it is for stages with too few sponges to fill the card.
#pragma once

#include "kernels/keccak.hpp"

namespace pqbench::PQ_TARGET::keccak {

class WarpState {
 public:
  Word word{};

  PQ_DEVICE WarpState() {
    const unsigned lane = hw::lane() % 25;
    const unsigned x = lane % 5;
    const unsigned y = lane / 5;
    PQ_UNROLL
    for (unsigned i = 0; i < column_.size(); ++i) {
      column_[i] = (lane + 5 * (i + 1)) % 25;
    }
    beside_ = {(x + 4) % 5, (x + 1) % 5};
    PQ_UNROLL
    for (unsigned i = 0; i < row_.size(); ++i) {
      row_[i] = (x + i + 3 * y) % 5 + 5 * ((x + i) % 5);
    }
    // Picked from immediates: a table would cost a trip to memory before the first round.
    constexpr std::array<unsigned, 25> rho = rho_offsets();
    PQ_UNROLL
    for (unsigned i = 1; i < rho.size(); ++i) {
      right_ = lane == i ? 64 - rho[i] : right_;
    }
  }

  PQ_DEVICE void permute() {
    const uint32_t is_first = hw::lane() == 0 ? ~0U : 0;
    PQ_UNROLL_BY(4)
    for (unsigned round = 0; round < rounds; ++round) {
      const auto column = hw::gather(word, column_);
      const auto parities =
          hw::gather(xor3(xor3(word, column[0], column[1]), column[2], column[3]), beside_);
      const auto [low, high] = xor3(word, parities[0], rotate_left(parities[1], 1)).word;
      const uint32_t first = hw::funnel_right(low, high, right_);
      const uint32_t second = hw::funnel_right(high, low, right_);
      const auto row =
          hw::gather(right_ < 32 ? Word{{first, second}} : Word{{second, first}}, row_);
      const auto [iota_low, iota_high] = hw::uniform_table<RoundConstants>.at[round].word;
      word = chi(row[0] ^ Word{{iota_low & is_first, iota_high & is_first}}, row[1], row[2]);
    }
  }

 private:
  /// The lanes that hold the rest of this one's column, the columns beside it, and the three words
  /// that pi brings to its place and the next two.
  std::array<unsigned, 4> column_;
  std::array<unsigned, 2> beside_;
  std::array<unsigned, 3> row_;
  unsigned right_ = 0;  ///< How far rho rotates it.
};

/// Blocks of one warp spread over the most SMs.
inline constexpr KernelTraits warp_traits{.default_block = warp_size, .max_block = 128};

}  // namespace pqbench::PQ_TARGET::keccak
