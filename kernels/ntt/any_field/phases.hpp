// ConvKyber's factors as tiles in registers (section 4.3.3). Their rows and columns are permuted to
// suit the order in which `mma` leaves its sums, so that no value changes lane between phases.
//
// A transformed polynomial's tile is its 16 x 16 matrix. A plain one's is the transpose, reordered
// so that a lane holds whole pairs.
#pragma once

#include "kernels/ntt/any_field/factors.hpp"
#include "kernels/ntt/any_field/tile_layout.hpp"

namespace pqbench::PQ_TARGET::ntt::phases {

/// Where a plain tile's row and column lie in the matrix F, and a tile's slot in a polynomial.
constexpr unsigned plain_c(unsigned row) { return row % 8 * 2 + row / 8; }
constexpr unsigned plain_j0(unsigned column) { return column % 4 * 4 + column / 4; }
constexpr unsigned plain_slot(unsigned tile_slot) { return tile_slot % 4 * 2 + tile_slot / 4; }

struct PlainLayout {
  static constexpr unsigned run = 1;

  static PQ_DEVICE unsigned pair(unsigned r) {
    return r * warp_size + hw::lane() % 4 * 8 + hw::lane() / 4;
  }
};

/// The tables of the three phases, by row and column of a tile.
template <class Field, Direction direction>
struct EntriesOver {
  static constexpr bool forward = direction == Direction::forward;

  static constexpr int32_t first(unsigned row, unsigned column) {
    return forward ? Factors<Field>::z0(direction, row, plain_j0(column))
                   : Factors<Field>::z2(direction, column, plain_c(row));
  }

  static constexpr int32_t second(unsigned row, unsigned column) {
    return forward ? Factors<Field>::z1(direction, row, plain_c(tile::source_row(column)))
                   : Factors<Field>::z1(direction, tile::source_row(column), plain_c(row));
  }

  static constexpr int32_t third(unsigned row, unsigned column) {
    const unsigned from = tile::source_row(column);
    const unsigned to = tile::product_column(row);
    return forward ? Factors<Field>::z2(direction, to, plain_c(from))
                   : Factors<Field>::z0(direction, from, plain_j0(to));
  }
};

/// Replaces each polynomial with `transform` of its tile. Only registers are renamed.
template <Direction direction, size_t count, class Transform>
PQ_DEVICE void for_each_tile(SlotArrays<count>& polys, Transform transform) {
  constexpr bool forward = direction == Direction::forward;
  PQ_UNROLL
  for (Slots& poly : polys) {
    tile::Tile data;
    PQ_UNROLL
    for (unsigned slot = 0; slot < tile::slots; ++slot) {
      data[slot] = poly[forward ? plain_slot(slot) : slot];
    }
    data = transform(data);
    PQ_UNROLL
    for (unsigned slot = 0; slot < tile::slots; ++slot) {
      poly[forward ? slot : plain_slot(slot)] = data[slot];
    }
  }
}

}  // namespace pqbench::PQ_TARGET::ntt::phases
