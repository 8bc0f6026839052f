// Keccak-f[1600] with a state spread over a warp: lane x + 5y holds that word, and the last seven
// lanes hold junk. A permutation takes under half of one thread's time, at a sixth of the GPU's
// rate, so it is for stages with too few sponges to fill the GPU.
#pragma once

#include "kernels/hash/keccak.hpp"

namespace pqbench::PQ_TARGET::keccak {

/// A round is three exchanges, and their latency is nearly all of its time. Rows 3 and 4 keep their
/// halves swapped. Then four shuffles bring a column's low halves to row 0 and its high halves to
/// row 1, where eight would be needed otherwise.
constexpr bool is_swapped(unsigned y) { return y >= 3; }

/// Each lane's part in a round. One read of this is quicker, on a cold GPU, than working it out or
/// than fetching the round constants a line at a time.
struct WarpRoles : hw::PerLane<16> {
  enum Quad : uint8_t {
    column,  ///< The lanes whose first two, then second two, registers complete a half's parity.
    beside,  ///< The lanes that hold the halves of the parities to the left, then to the right.
    row,     ///< The lanes that pi brings here and to the next two places. Then rho's rotation.
    other,   ///< The constant of the round that the lane's number names. Then whether to swap.
  };

  constexpr WarpRoles() {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const unsigned x = lane % 5;
      const unsigned y = lane / 5 % 5;
      const auto put = [&](Quad quad, hw::Fragment<4> words) {
        for (unsigned i = 0; i < words.size(); ++i) {
          set(lane, 4 * quad + i, words[i]);
        }
      };
      put(column, y == 0 ? hw::Fragment<4>{x + 5, x + 10, x + 15, x + 20}
                         : hw::Fragment<4>{x + 15, x + 20, x, x + 10});

      // Theta takes its halves in the order that leaves rho a rotation of under 32 bits.
      const unsigned right = (64 - rho_offsets()[x + 5 * y]) % 64;
      const bool swaps = (right >= 32) != is_swapped((2 * x + 3 * y) % 5);
      const unsigned first = swaps ? 5 : 0;
      const unsigned second = 5 - first;
      const unsigned before = (x + 4) % 5;
      const unsigned after = (x + 1) % 5;
      put(beside, {before + first, before + second, after + first, after + second});

      const auto source = [&](unsigned i) { return (x + i + 3 * y) % 5 + 5 * ((x + i) % 5); };
      put(row, {source(0), source(1), source(2), right});
      const Word iota = lane < rounds ? RoundConstants().at[lane] : Word{};
      put(other, {iota.word[0], iota.word[1], swaps != is_swapped(y) ? 1U : 0U, 0});
    }
  }
};

class WarpState {
 public:
  Word word{};

  PQ_DEVICE WarpState() : roles_(hw::table<WarpRoles>.mine()) {}

  PQ_DEVICE void permute() {
    const bool swapped = is_swapped(hw::lane() / 5);
    Word held = swap_if(swapped, word);
    PQ_UNROLL_BY(4)
    for (unsigned i = 0; i < rounds; ++i) {
      held = round(held, i);
    }
    word = swap_if(swapped, held);
  }

 private:
  static PQ_DEVICE Word swap_if(bool swaps, Word x) {
    return swaps ? Word{{x.word[1], x.word[0]}} : x;
  }

  [[nodiscard]] PQ_DEVICE Word round(Word held, unsigned index) const {
    const auto [a, b] = held.word;
    const auto [here, next, last, right] = hw::part<4>(roles_, WarpRoles::row);
    const auto [iota_low, iota_high, swaps, unused] = hw::part<4>(roles_, WarpRoles::other);
    // All lanes but the first take their constant from the last, which has none.
    const unsigned keeper = index | (hw::lane() == 0 ? 0 : warp_size - 1);

    const auto column = hw::gather<4>({a, a, b, b}, hw::part<4>(roles_, WarpRoles::column));
    const Word iota{hw::gather<2>({iota_low, iota_high}, {keeper, keeper})};
    const uint32_t parity =
        hw::xor3(hw::xor3(hw::lane() < 5 ? a : b, column[0], column[1]), column[2], column[3]);
    const auto beside =
        hw::gather<4>({parity, parity, parity, parity}, hw::part<4>(roles_, WarpRoles::beside));
    const auto [c, d] = xor3(swap_if(swaps != 0, held), {{beside[0], beside[1]}},
                             rotate_left({{beside[2], beside[3]}}, 1))
                            .word;
    const uint32_t e = hw::funnel_right(c, d, right);
    const uint32_t f = hw::funnel_right(d, c, right);
    const auto row = hw::gather<6>({e, f, e, f, e, f}, {here, here, next, next, last, last});
    return chi(Word{{row[0], row[1]}} ^ iota, {{row[2], row[3]}}, {{row[4], row[5]}});
  }

  hw::Fragment<16> roles_;
};

}  // namespace pqbench::PQ_TARGET::keccak
