// Keccak-f[1600] with a state spread over a warp. A permutation takes a third of one thread's time,
// at a fifth of the GPU's rate, so it is for stages with too few sponges to fill the GPU.
//
// Between permutations, lane x + 5y holds that word. During one, words are split into their even
// and odd bits, and three lanes share each half of a column. A round is then two exchanges of six
// shuffles, whose latency is nearly all of its time: one for theta, and one for pi and chi
// together.
#pragma once

#include "kernels/hash/keccak.hpp"

namespace pqbench::PQ_TARGET::keccak {

/// A word's even bits and its odd ones. A rotation is then one of each half, which may swap.
PQ_DEVICE Word interleaved(Word x) {
  auto& [even, odd] = x.word;
  exchange_bits<16>(even, odd);
  exchange_bits<8>(even, odd);
  exchange_bits<4>(even, odd);
  exchange_bits<2>(even, odd);
  exchange_bits<1>(even, odd);
  return x;
}

PQ_DEVICE Word from_interleaved(Word x) {
  auto& [low, high] = x.word;
  exchange_bits<1>(low, high);
  exchange_bits<2>(low, high);
  exchange_bits<4>(low, high);
  exchange_bits<8>(low, high);
  exchange_bits<16>(low, high);
  return x;
}

/// The round constants, four rounds to a quad: their even bits, their odd bits, and zeros for the
/// lanes that take neither. In constant memory, each line of them would stall a cold GPU.
struct InterleavedConstants {
  static constexpr unsigned quads = rounds / 4;
  std::array<std::array<hw::Words<4>, quads>, 3> of{};

  constexpr InterleavedConstants() {
    constexpr RoundConstants plain;
    for (unsigned i = 0; i < rounds; ++i) {
      for (unsigned bit = 0; bit < 64; ++bit) {
        of[bit % 2][i / 4].word[i % 4] |= (plain.at[i].word[bit / 32] >> bit % 32 & 1) << bit / 2;
      }
    }
  }
};

/// Each lane's part in a round. One read of this is quicker, on a cold GPU, than working it out.
///
/// Lane 10p + 5h + x has half h of two words of column x: row p in its first register, and row 3,
/// row 4 or nothing in its second. A shuffle reads one register of every lane. So before pi, the
/// words that it takes to rows 3 and 4 must all be in second registers, and the rest in first ones.
/// Rows are paired so that a swap of the lane's two is enough for that.
struct WarpRoles : hw::PerLane<16> {
  enum Quad : uint8_t {
    first,   ///< The lanes that pi brings here and to the next two columns. Then rho's rotation.
    second,  ///< The same for the second register.
    theta,  ///< The first lanes of the columns before and after, the latter's rotation, and whether
            ///< to swap.
    words,  ///< The lanes with the two words before a permutation, and this lane's halves after it.
  };

  static constexpr unsigned no_word = warp_size - 1;

  static constexpr bool goes_second(unsigned x, unsigned y) { return (2 * x + 3 * y) % 5 >= 3; }

  static constexpr unsigned part_of(unsigned x, unsigned y) {
    unsigned part = y < 3 ? y : 0;
    while (y >= 3 &&
           (goes_second(x, part) == goes_second(x, y) || (y == 4 && part == part_of(x, 3)))) {
      ++part;
    }
    return part;
  }

  static constexpr unsigned lane_of(unsigned x, unsigned y, unsigned half) {
    return 10 * part_of(x, y) + 5 * half + x;
  }

  /// The lane whose half rho and pi make into this one.
  static constexpr unsigned source_of(unsigned x, unsigned y, unsigned half) {
    const unsigned from = (x + 3 * y) % 5;
    return lane_of(from, x, (half + rho_offsets()[from + 5 * x]) % 2);
  }

  constexpr WarpRoles() {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const unsigned x = lane % 5;
      const unsigned half = lane / 5 % 2;
      const unsigned part = lane / 10 % 3;
      const std::array rows{part, part == part_of(x, 3) ? 3U : 4U};
      const bool has_second = part == part_of(x, rows[1]);
      const unsigned swaps = goes_second(x, part) ? 1 : 0;
      const auto put = [&](unsigned quad, hw::Fragment<4> values) {
        for (unsigned i = 0; i < values.size(); ++i) {
          set(lane, 4 * quad + i, values[i]);
        }
      };
      for (unsigned k = 0; k < 2; ++k) {
        const auto source = [&](unsigned i) { return source_of((x + i) % 5, rows[k], half); };
        put(first + k, {source(0), source(1), source(2),
                        32 - (half + rho_offsets()[x + 5 * rows[k ^ swaps]]) / 2});
      }
      put(theta, {5 * half + (x + 4) % 5, 5 * (1 - half) + (x + 1) % 5, 31 + half, swaps});
      put(words, {x + 5 * part, has_second ? x + 5 * rows[1] : no_word, lane_of(x, lane / 5 % 5, 0),
                  lane_of(x, lane / 5 % 5, 1)});
    }
  }
};

class WarpState {
 public:
  Word word{};

  PQ_DEVICE WarpState() : roles_(hw::table<WarpRoles>.mine()) {}

  PQ_DEVICE void permute() {
    const unsigned lane = hw::lane();
    const auto [first, second, evens, odds] = hw::part<4>(roles_, WarpRoles::words);
    const auto [even, odd] = interleaved(word).word;
    const auto halves = hw::gather<4>({even, even, odd, odd}, {first, second, first, second});
    Held held = lane / 5 % 2 == 0 ? Held{halves[0], halves[1]} : Held{halves[2], halves[3]};
    PQ_UNROLL_BY(2)
    for (unsigned i = 1; i <= InterleavedConstants::quads; ++i) {
      const hw::Words<4> constants =
          std::exchange(next_constants_, load_constants(i < InterleavedConstants::quads ? i : 0));
      PQ_UNROLL
      for (const uint32_t constant : constants.word) {
        held = round(held, constant);
      }
    }
    const auto rows =
        hw::gather<4>({held[0], held[0], held[1], held[1]}, {evens, odds, evens, odds});
    word = from_interleaved(lane < 15 ? Word{{rows[0], rows[1]}} : Word{{rows[2], rows[3]}});
  }

 private:
  using Held = hw::Fragment<2>;

  static PQ_DEVICE hw::Words<4> load_constants(unsigned quad) {
    const unsigned lane = hw::lane();
    return hw::load_here(
        &hw::table<InterleavedConstants>.of[lane == 0 || lane == 5 ? lane % 2 : 2][quad]);
  }

  [[nodiscard]] PQ_DEVICE Held round(Held held, uint32_t constant) const {
    const auto [before, after, after_turn, swaps] = hw::part<4>(roles_, WarpRoles::theta);
    const auto first = hw::part<4>(roles_, WarpRoles::first);
    const auto second = hw::part<4>(roles_, WarpRoles::second);

    const uint32_t sum = held[0] ^ (held[1] & has_second_);
    const auto sums =
        hw::gather<6>({sum, sum, sum, sum, sum, sum},
                      {after, after + 10, after + 20, before, before + 10, before + 20});
    const uint32_t right = hw::xor3(sums[0], sums[1], sums[2]);
    const uint32_t turned = hw::funnel_right(right, right, after_turn);
    const uint32_t left = hw::xor3(sums[3], sums[4], sums[5]);
    const uint32_t c = hw::xor3(swaps != 0 ? held[1] : held[0], left, turned);
    const uint32_t d = hw::xor3(swaps != 0 ? held[0] : held[1], left, turned);
    const uint32_t e = hw::funnel_right(c, c, first[3]);
    const uint32_t f = hw::funnel_right(d, d, second[3]);
    const auto b = hw::gather<6>({e, e, e, f, f, f},
                                 {first[0], first[1], first[2], second[0], second[1], second[2]});
    return {hw::xor3(b[0], constant, 0) ^ (~b[1] & b[2]), b[3] ^ (~b[4] & b[5])};
  }

  hw::Fragment<16> roles_;
  uint32_t has_second_ =
      hw::value_barrier(roles_[4 * WarpRoles::words + 1] != WarpRoles::no_word ? 0xFFFFFFFF : 0);
  hw::Words<4> next_constants_ = load_constants(0);
};

}  // namespace pqbench::PQ_TARGET::keccak
