// A 16 x 16 tile in a warp's registers, as int8 tensor cores take it.
//
// Lane 4g + t holds entries 4t to 4t + 3 of rows g and g + 8, as slots 0 to 3 and 4 to 7. The
// product is X * Y^T, and comes out held the same way but for the order of its columns, so it can
// feed the next product from registers.
#pragma once

#include "kernels/hw/hw.hpp"

namespace pqbench::PQ_TARGET::ntt::tile {

inline constexpr unsigned size = 16;
inline constexpr unsigned slots = 8;

using Tile = std::array<int32_t, slots>;

constexpr unsigned row_of(unsigned lane, unsigned slot) { return lane / 4 + slot / 4 * 8; }
constexpr unsigned column_of(unsigned lane, unsigned slot) { return lane % 4 * 4 + slot % 4; }

/// The row of Y that makes this column of X * Y^T.
constexpr unsigned source_row(unsigned column) {
  return column % 4 / 2 * 8 + column / 4 * 2 + column % 2;
}

/// The column of X * Y^T that this row of Y makes.
constexpr unsigned product_column(unsigned row) { return row % 8 / 2 * 4 + row / 8 * 2 + row % 2; }

/// Which factor the table is. `mma` wants the left one's rows interleaved, the right one's apart.
enum class Side : uint8_t { left, right };

constexpr Side opposite(Side side) { return side == Side::left ? Side::right : Side::left; }

/// X * Y^T from `half(n)`, the product of X with rows 8n to 8n + 7 of Y.
template <class Half>
PQ_DEVICE auto join_halves(Half half) {
  const auto first = half(0);
  const auto second = half(1);
  return std::array{first[0], first[1], second[0], second[1],
                    first[2], first[3], second[2], second[3]};
}

/// A format's `Table` is a lane's registers, and its `encode` makes them of the lane's entries.
template <class Format>
using Table = hw::PerLane<std::tuple_size_v<typename Format::Table>>;

/// The table whose entries are `entry(row, column)` times `scale`.
template <class Field, class Format, class Entry>
constexpr Table<Format> encode_over(Side side, Entry entry, int64_t scale = 1) {
  Table<Format> table;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    Tile entries{};
    for (unsigned slot = 0; slot < slots; ++slot) {
      entries[slot] = Field::mod(scale * entry(row_of(lane, slot), column_of(lane, slot)));
    }
    table.set(lane, Format::encode(entries, side));
  }
  return table;
}

}  // namespace pqbench::PQ_TARGET::ntt::tile
