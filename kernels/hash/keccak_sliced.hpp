// Keccak-f[1600] on 64 states at once, bit-sliced over a warp. docs/keccak.md has a picture.
//
// The states are two groups of 32. A *plane* is a register with one bit of each state of a group.
// A lane holds four neighbouring planes, a nibble, of each of the 25 words. A rotation then only
// moves planes between lanes: a round is 244 logic instructions, and 92 shuffles on another unit.
#pragma once

#include "kernels/hash/keccak.hpp"

namespace pqbench::PQ_TARGET::keccak {

/// A lane's planes of one word, lowest bit first.
using Planes = hw::Words<4>;

/// Which lanes hold which planes. An `mma` sums over the four lanes of a quad, so this decides what
/// it can sum over.
enum class Quads : uint8_t {
  of_states,   ///< Lane 2n + g has nibble n of group g: a quad has one byte of all 64 states.
  of_columns,  ///< A quad has the same nibble of a word's four 16-bit quarters.
};

inline constexpr unsigned nibbles = 16;

/// Each lane's part in a round. Word k > 0 is the lane that holds the nibble k lower: working these
/// out would take the logic pipe. Word 0 has the round constants' bits in the lane's last plane,
/// and its top bit is set if the lane has the lowest nibble.
template <Quads quads>
struct SlicedRoles : hw::PerLane<nibbles> {
  static constexpr unsigned turn = quads == Quads::of_states ? 0 : 2;

  /// A place is 2 * nibble + group, and a lane's number is its place with the five bits turned.
  static constexpr unsigned lane_at(unsigned place) {
    return (place << turn | place >> (5 - turn)) % warp_size;
  }
  static constexpr unsigned place_of(unsigned lane) {
    return (lane >> turn | lane << (5 - turn)) % warp_size;
  }

  constexpr SlicedRoles() {
    constexpr RoundConstants constants;
    for (unsigned place = 0; place < warp_size; ++place) {
      const unsigned bit = place / 2 * 4 + 3;
      uint32_t bits = place < 2 ? 1U << 31 : 0;
      for (unsigned i = 0; i < rounds; ++i) {
        bits |= (constants.at[i].word[bit / 32] >> bit % 32 & 1) << i;
      }
      set(lane_at(place), 0, bits);
      for (unsigned k = 1; k < nibbles; ++k) {
        set(lane_at(place), k, lane_at((place - 2 * k) % warp_size));
      }
    }
  }
};

/// A round constant has bits only at the places 2^n - 1. These are its first two, as masks.
struct LowConstants {
  std::array<hw::Words<2>, rounds> at{};

  constexpr LowConstants() {
    constexpr RoundConstants constants;
    for (unsigned i = 0; i < rounds; ++i) {
      at[i] = {0 - (constants.at[i].word[0] & 1), 0 - (constants.at[i].word[0] >> 1 & 1)};
    }
  }
};

template <Quads quads = Quads::of_states>
class SlicedState {
  using Roles = SlicedRoles<quads>;

 public:
  std::array<Planes, 25> word{};

  static PQ_DEVICE unsigned group() { return Roles::place_of(hw::lane()) % 2; }
  static PQ_DEVICE unsigned nibble() { return Roles::place_of(hw::lane()) / 2; }

  /// Adds the same value to word i of every state.
  PQ_DEVICE void add_to_all(unsigned i, uint64_t value) {
    const auto bits = static_cast<uint32_t>(value >> 4 * nibble());
    PQ_UNROLL
    for (unsigned j = 0; j < 4; ++j) {
      word[i].word[j] ^= 0 - (bits >> j & 1);
    }
  }

  PQ_DEVICE void permute() {
    const Part part = hw::table<Roles>.mine();
    PQ_UNROLL_BY(1)
    for (unsigned i = 0; i < rounds; ++i) {
      round(i, part);
    }
  }

  /// With its first and last rounds apart, as `keccak::permute_sparse` has them.
  PQ_DEVICE void permute_sparse() {
    const Part part = hw::table<Roles>.mine();
    round(0, part);
    PQ_UNROLL_BY(1)
    for (unsigned i = 1; i < rounds - 1; ++i) {
      round(i, part);
    }
    round(rounds - 1, part);
  }

  /// Byte `nibble() / 2` of word i, in 16 states. Byte n of register j is that of `state_of(j, n)`.
  [[nodiscard]] PQ_DEVICE hw::Fragment<4> bytes(unsigned i) const {
    auto [a, b, c, d] = word[i].word;
    for (uint32_t* plane : {&a, &b, &c, &d}) {
      *plane = hw::use_here(*plane);
    }
    exchange_bits<1>(a, b);
    exchange_bits<1>(c, d);
    exchange_bits<2>(a, c);
    exchange_bits<2>(b, d);
    const bool is_high = nibble() % 2 != 0;
    const unsigned other = Roles::lane_at(Roles::place_of(hw::lane()) ^ 2);
    hw::Fragment<4> mine{a, b, c, d};
    const hw::Fragment<4> theirs = hw::gather<4>(mine, {other, other, other, other});
    PQ_UNROLL
    for (unsigned j = 0; j < 4; ++j) {
      mine[j] = hw::pick_bits(is_high ? 0xF0F0F0F0 : 0x0F0F0F0F, mine[j],
                              hw::funnel_right(theirs[j], theirs[j], is_high ? 4 : 28));
    }
    return mine;
  }

  static PQ_DEVICE unsigned state_of(unsigned j, unsigned n) {
    return 32 * group() + 8 * n + nibble() % 2 * 4 + j;
  }

 private:
  /// A lane's roles. Each permutation reads them anew, which frees their registers in between.
  using Part = hw::Fragment<nibbles>;

  /// Only the planes that change lanes are shuffled.
  template <unsigned bits>
  static PQ_DEVICE Planes rotate_left(Planes x, const Part& part) {
    constexpr unsigned moved = bits > 60 ? 64 - bits : bits < 4 ? bits : 4;
    constexpr unsigned first = bits > 60 ? 4 - moved : 0;
    Planes turned;
    PQ_UNROLL_ON_HOST_TOO
    for (unsigned j = 0; j < 4; ++j) {
      turned.word[j] = x.word[(j - bits) % 4];
    }
    if constexpr (moved > 0) {
      hw::Fragment<moved> planes;
      hw::Fragment<moved> sources;
      PQ_UNROLL_ON_HOST_TOO
      for (unsigned j = 0; j < moved; ++j) {
        planes[j] = turned.word[first + j];
        sources[j] = part[(bits + 3 - first - j) / 4 % nibbles];
      }
      planes = hw::gather<moved>(planes, sources);
      PQ_UNROLL_ON_HOST_TOO
      for (unsigned j = 0; j < moved; ++j) {
        turned.word[first + j] = planes[j];
      }
    }
    return turned;
  }

  static PQ_DEVICE Planes xor3(Planes a, Planes b, Planes c) {
    Planes sum;
    PQ_UNROLL_ON_HOST_TOO
    for (unsigned j = 0; j < 4; ++j) {
      sum.word[j] = hw::xor3(a.word[j], b.word[j], c.word[j]);
    }
    return sum;
  }

  /// The word that rho and pi bring to place i, with theta's sums added.
  template <unsigned i>
  [[nodiscard]] PQ_DEVICE Planes moved_word(const std::array<Planes, 5>& parity,
                                            const std::array<Planes, 5>& turned,
                                            const Part& part) const {
    constexpr unsigned x = (i % 5 + 3 * (i / 5)) % 5;
    constexpr unsigned source = x + 5 * (i % 5);
    constexpr unsigned bits = rho_offsets()[source];
    return rotate_left<bits>(xor3(word[source], parity[(x + 4) % 5], turned[(x + 1) % 5]), part);
  }

  template <size_t... i>
  [[nodiscard]] PQ_DEVICE std::array<Planes, 25> theta_rho_pi(
      const Part& part, std::index_sequence<i...> /*all*/) const {
    std::array<Planes, 5> parity;
    std::array<Planes, 5> turned;
    PQ_UNROLL
    for (unsigned x = 0; x < 5; ++x) {
      parity[x] = xor3(xor3(word[x], word[x + 5], word[x + 10]), word[x + 15], word[x + 20]);
      turned[x] = rotate_left<1>(parity[x], part);
    }
    return {moved_word<i>(parity, turned, part)...};
  }

  PQ_DEVICE void round(unsigned index, const Part& part) {
    const std::array<Planes, 25> b = theta_rho_pi(part, std::make_index_sequence<25>());
    PQ_UNROLL_ON_HOST_TOO
    for (unsigned i = 0; i < 25; ++i) {
      const unsigned row = i / 5 * 5;
      PQ_UNROLL_ON_HOST_TOO
      for (unsigned j = 0; j < 4; ++j) {
        word[i].word[j] =
            b[i].word[j] ^ (~b[row + (i + 1) % 5].word[j] & b[row + (i + 2) % 5].word[j]);
      }
    }
    const auto [first, second] = hw::uniform_table<LowConstants>.at[index].word;
    const auto is_lowest = static_cast<uint32_t>(static_cast<int32_t>(part[0]) >> 31);
    word[0].word[0] ^= first & is_lowest;
    word[0].word[1] ^= second & is_lowest;
    if ((part[0] & 1U << index) != 0) {
      word[0].word[3] = ~word[0].word[3];
    }
  }
};

}  // namespace pqbench::PQ_TARGET::keccak
