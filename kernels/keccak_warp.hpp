// Keccak-f[1600] with a state spread over a warp: lane x + 5y holds that word, and the last seven
// lanes hold junk. A permutation takes under half of one thread's time, at a sixth of the card's rate,
// so it is for stages with too few sponges to fill the card.
#pragma once

#include "kernels/keccak.hpp"

namespace pqbench::PQ_TARGET::keccak {

/// Each lane's part in a round. One read of this is quicker, on a cold card, than working it out or
/// than fetching the round constants a line at a time.
struct WarpRoles : hw::PerLane<12> {
  /// The lanes that hold the rest of this one's column, the columns beside it, and the three words
  /// that pi brings to its place and the next two. Then rho's rotation to the right, and the
  /// constant of the round that the lane's number names.
  static constexpr unsigned column = 0, beside = 4, row = 6, rho = 9, iota = 10;

  constexpr WarpRoles() {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const unsigned x = lane % 5;
      const unsigned y = lane / 5 % 5;
      for (unsigned i = 0; i < 4; ++i) {
        set(lane, column + i, x + 5 * ((y + i + 1) % 5));
      }
      for (unsigned i = 0; i < 2; ++i) {
        set(lane, beside + i, (x + 4 + 2 * i) % 5);
        set(lane, iota + i, lane < rounds ? RoundConstants().at[lane].word[i] : 0);
      }
      for (unsigned i = 0; i < 3; ++i) {
        set(lane, row + i, (x + i + 3 * y) % 5 + 5 * ((x + i) % 5));
      }
      set(lane, rho, (64 - rho_offsets()[x + 5 * y]) % 64);
    }
  }
};

class WarpState {
 public:
  Word word{};

  PQ_DEVICE WarpState() : roles_(hw::table<WarpRoles>.mine()) {}

  PQ_DEVICE void permute() {
    const unsigned right = roles_[WarpRoles::rho];
    const Word constant{role<2>(WarpRoles::iota)};
    // All lanes but the first take their constant from the last, which has none.
    const unsigned no_constant = hw::lane() == 0 ? 0 : warp_size - 1;
    PQ_UNROLL_BY(4)
    for (unsigned round = 0; round < rounds; ++round) {
      const auto column = hw::gather(word, role<4>(WarpRoles::column));
      const Word iota = hw::gather<1>(constant, {round | no_constant})[0];
      const Word parity = xor3(xor3(word, column[0], column[1]), column[2], column[3]);
      const auto beside = hw::gather(parity, role<2>(WarpRoles::beside));
      const auto [low, high] = xor3(word, beside[0], rotate_left(beside[1], 1)).word;
      const uint32_t first = hw::funnel_right(low, high, right);
      const uint32_t second = hw::funnel_right(high, low, right);
      const Word rotated = right < 32 ? Word{{first, second}} : Word{{second, first}};
      const auto row = hw::gather(rotated, role<3>(WarpRoles::row));
      word = chi(row[0] ^ iota, row[1], row[2]);
    }
  }

 private:
  template <size_t count>
  [[nodiscard]] PQ_DEVICE hw::Fragment<count> role(unsigned first) const {
    hw::Fragment<count> words;
    PQ_UNROLL
    for (unsigned i = 0; i < count; ++i) {
      words[i] = roles_[first + i];
    }
    return words;
  }

  hw::Fragment<12> roles_;
};

/// Blocks of one warp spread over the most SMs.
inline constexpr KernelTraits warp_traits{.default_block = warp_size, .max_block = 128};

}  // namespace pqbench::PQ_TARGET::keccak
