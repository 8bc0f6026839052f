// ConvKyber's 2-phase NTT (sections 3.2.2 and 4.2). The entrywise factor Z1 is merged into Z0,
// which leaves a different table for each of F's eight pairs of columns, and only two columns to
// multiply by it. So eight warps work on eight polynomials together:
//   the column phase   warp w takes column pair w of all eight, which fills a tile
//   the row phase      each warp takes its own polynomial, by the one table Z2
// They trade through shared memory, as words that hold a pair.
#pragma once

#include "kernels/ntt/phases.hpp"

namespace pqbench::PQ_TARGET::q3329 {
namespace two_phase {

using tile::Side;
using tile::Tile;

inline constexpr unsigned team = 8;

/// Both trades are padded to be free of bank conflicts. Each transform uses its first buffer, then
/// its second, so the barrier inside one trade also guards the other's next use.
class Trades {
 public:
  static PQ_DEVICE Trades& of_this_team() {
    return reinterpret_cast<Trades*>(hw::shared_memory())[hw::warp_index() / team];
  }

  /// Swaps warps for rows: rows g and g + 8 of warp w's tile become rows w and w + 8 of warp g's.
  PQ_DEVICE Tile swap_rows(const Tile& data, bool is_first) {
    auto& buffer = is_first ? first_ : second_.by_row;
    const unsigned lane = hw::lane();
    buffer[member()][lane] = {pack(data[0], data[4]), pack(data[1], data[5]),
                              pack(data[2], data[6]), pack(data[3], data[7])};
    hw::sync_block();
    const hw::Words<4> pairs = buffer[lane / 4][4 * member() + lane % 4];
    Tile swapped;
    PQ_UNROLL
    for (unsigned i = 0; i < 4; ++i) {
      unpack(pairs.word[i], swapped[i], swapped[4 + i]);
    }
    return swapped;
  }

  /// Swaps warps for pairs of columns, which a product leaves in slots e and 2 + e of each row.
  PQ_DEVICE Tile swap_columns(const Tile& data) {
    const unsigned g = hw::lane() / 4;
    const unsigned t = hw::lane() % 4;
    PQ_UNROLL
    for (unsigned e = 0; e < 2; ++e) {
      second_.by_column[member()][(2 * t + e) * column_stride + g] = {
          pack(data[e], data[2 + e]), pack(data[4 + e], data[6 + e])};
    }
    hw::sync_block();
    Tile swapped;
    PQ_UNROLL
    for (unsigned e = 0; e < 2; ++e) {
      const hw::Words<2> pairs = second_.by_column[2 * t + e][member() * column_stride + g];
      unpack(pairs.word[0], swapped[e], swapped[2 + e]);
      unpack(pairs.word[1], swapped[4 + e], swapped[6 + e]);
    }
    return swapped;
  }

  static PQ_DEVICE unsigned member() { return hw::warp_index() % team; }

 private:
  static constexpr unsigned column_stride = 10;
  using ByRow = std::array<std::array<hw::Words<4>, warp_size + 4>, team>;
  using ByColumn = std::array<std::array<hw::Words<2>, team * column_stride + 2>, team>;

  static PQ_DEVICE uint32_t pack(int32_t even, int32_t odd) {
    return hw::pick_bytes(even, odd, 0x5410);
  }

  /// A tile product reads only the low half of a value, so the even one keeps its neighbour above
  /// it.
  static PQ_DEVICE void unpack(uint32_t pair, int32_t& even, int32_t& odd) {
    even = static_cast<int32_t>(pair);
    odd = static_cast<int32_t>(pair >> 16);
  }

  ByRow first_;
  union {
    ByRow by_row;
    ByColumn by_column;
  } second_;
};

/// The forward transform runs the column phase first, and the inverse runs it last.
template <Direction direction, class First, class Second>
struct Tables {
  using Entries = phases::Entries<direction>;
  static constexpr bool forward = direction == Direction::forward;

  std::array<tile::Table<First>, forward ? team : 1> first;
  std::array<tile::Table<Second>, forward ? 1 : team> second;

  constexpr Tables() {
    for (unsigned w = 0; w < first.size(); ++w) {
      const auto entry = [w](unsigned row, unsigned column) {
        return Entries::first(row, column) *
               (forward ? ntt::Factors<Fq>::z1(direction, row, 2 * w) : 1);
      };
      first[w] = tile::encode<First>(Side::left, entry, Plantard::scale);
    }
    for (unsigned w = 0; w < second.size(); ++w) {
      const auto entry = [w](unsigned row, unsigned column) {
        return Entries::third(row, column) *
               (forward ? 1 : ntt::Factors<Fq>::z1(direction, tile::source_row(column), 2 * w));
      };
      second[w] = tile::encode<Second>(Side::right, entry, Plantard::scale);
    }
  }
};

}  // namespace two_phase

template <class Limbs>
struct TwoPhase : phases::Method {
  static constexpr unsigned block_multiple = two_phase::team * warp_size;
  static constexpr size_t shared_bytes = sizeof(two_phase::Trades) / two_phase::team;

  template <Direction direction, Input input>
  class Transform {
    using First = tile::FormatFor<input, Limbs>;
    using Tables = two_phase::Tables<direction, First, Limbs>;
    using Trades = two_phase::Trades;

   public:
    PQ_DEVICE Transform()
        : first_(hw::table<Tables>.first[Tables::forward ? Trades::member() : 0].mine()),
          second_(hw::table<Tables>.second[Tables::forward ? 0 : Trades::member()].mine()) {}

    template <size_t count>
    PQ_DEVICE void operator()(SlotArrays<count>& polys) const {
      using tile::Side;
      Trades& trades = Trades::of_this_team();
      phases::for_each_tile<direction>(polys, [&](tile::Tile data) {
        if constexpr (Tables::forward) {
          data = tile::multiply<First, Side::left>(first_, trades.swap_rows(data, true));
          return tile::multiply<Limbs, Side::right>(second_, trades.swap_columns(data));
        } else {
          data = trades.swap_rows(tile::multiply<First, Side::left>(first_, data), true);
          data = trades.swap_rows(tile::multiply<Limbs, Side::right>(second_, data), false);
          return map(data, [](int32_t x) { return x & 0xFFFF; });
        }
      });
    }

   private:
    First::Table first_;
    Limbs::Table second_;
  };
};

}  // namespace pqbench::PQ_TARGET::q3329
