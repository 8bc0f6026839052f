// ConvKyber's memory-free 3-phase NTT (sections 3.2.3 and 4.3): a tile product, an entrywise
// product and a tile product. A warp holds the polynomial as one tile, in registers throughout; the
// tables' rows and columns are permuted to suit the order in which `mma` leaves its sums.
//
// A transformed polynomial is its 16 x 16 matrix. A plain one is the transpose, reordered so that a
// lane holds whole pairs.
#pragma once

#include "kernels/kyber/factors.hpp"
#include "kernels/kyber/reductions.hpp"
#include "kernels/kyber/tile.hpp"

namespace pqbench::PQ_TARGET::kyber {
namespace three_phase {

using tile::Side;
using tile::Tile;

/// Where a plain tile's row and column lie in the matrix F.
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
template <Direction direction>
struct Phases {
  static constexpr bool forward = direction == Direction::forward;

  static constexpr int32_t first(unsigned row, unsigned column) {
    return forward ? factors::z0(direction, row, plain_j0(column))
                   : factors::z2(direction, column, plain_c(row));
  }

  static constexpr int32_t second(unsigned row, unsigned column) {
    return forward ? factors::z1(direction, row, plain_c(tile::source_row(column)))
                   : factors::z1(direction, tile::source_row(column), plain_c(row));
  }

  static constexpr int32_t third(unsigned row, unsigned column) {
    const unsigned from = tile::source_row(column);
    const unsigned to = tile::product_column(row);
    return forward ? factors::z2(direction, to, plain_c(from))
                   : factors::z0(direction, from, plain_j0(to));
  }

  /// The two coefficients of a pair share their second-phase entry. This numbers the four pairs.
  static constexpr unsigned pair_of(unsigned slot) {
    return forward ? slot / 4 * 2 + slot % 2 : slot % 4;
  }
};

/// A table's tile, times `scale`, as each lane's registers.
template <class Format, class Entry>
constexpr auto encode_tile(Side side, Entry entry, int64_t scale = 1) {
  hw::PerLane<std::tuple_size_v<typename Format::Table>> lanes;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    Tile entries{};
    for (unsigned slot = 0; slot < tile::slots; ++slot) {
      entries[slot] =
          exact::mod(scale * entry(tile::row_of(lane, slot), tile::column_of(lane, slot)));
    }
    const auto words = Format::encode(entries, side);
    for (unsigned i = 0; i < words.size(); ++i) {
      lanes.set(lane, i, words[i]);
    }
  }
  return lanes;
}

template <Direction direction, class First, class Third>
struct Tables {
  using Entries = Phases<direction>;
  static constexpr size_t terms = First::weights.size();

  hw::PerLane<std::tuple_size_v<typename First::Table>> first =
      encode_tile<First>(Side::left, Entries::first);
  /// A factor for each pair and term, so that one reduction joins the limbs and multiplies.
  hw::PerLane<lane_pairs * terms> second;
  /// Scaled to cancel the last reduction's factor.
  hw::PerLane<std::tuple_size_v<typename Third::Table>> third =
      encode_tile<Third>(Side::right, Entries::third, Plantard::scale);

  constexpr Tables() {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      for (unsigned slot = 0; slot < tile::slots; ++slot) {
        const int64_t w = Entries::second(tile::row_of(lane, slot), tile::column_of(lane, slot));
        for (unsigned term = 0; term < terms; ++term) {
          second.set(lane, Entries::pair_of(slot) * terms + term,
                     Plantard::prepare(w * First::weights[term])[0]);
        }
      }
    }
  }
};

/// The largest magnitude of a product's terms, summed with the format's weights or with 1.
template <class Format>
constexpr int64_t terms_bound(bool weighted) {
  int64_t bound = 0;
  for (size_t i = 0; i < Format::weights.size(); ++i) {
    const int64_t weight = weighted ? Format::weights[i] : 1;
    bound += (weight < 0 ? -weight : weight) * Format::bounds[i];
  }
  return bound;
}

/// The terms' weighted sum over Plantard::scale, in [0, q).
template <class Format>
PQ_DEVICE Tile join_terms(const std::array<Tile, Format::weights.size()>& terms) {
  // The offset keeps the sum positive, which makes the high word exact and less than q.
  constexpr int64_t offset = exact::round_up_to_q(terms_bound<Format>(true));
  static_assert(2 * offset < int64_t{1} << 32);
  constexpr auto weights = Format::weights;
  Tile joined;
  PQ_UNROLL
  for (unsigned slot = 0; slot < tile::slots; ++slot) {
    uint32_t p = static_cast<uint32_t>(offset) * exact::q_inverse;
    PQ_UNROLL
    for (unsigned i = 0; i < weights.size(); ++i) {
      p += terms[i][slot] * (weights[i] * exact::q_inverse);
    }
    joined[slot] = static_cast<int32_t>(hw::multiply_high(p, q));
  }
  return joined;
}

}  // namespace three_phase

template <class Limbs>
struct ThreePhase {
  static constexpr unsigned min_architecture = 80;
  static constexpr unsigned block_multiple = warp_size;
  static constexpr bool reduces_fully = true;
  using Plain = three_phase::PlainLayout;
  using Transformed = Runs<2>;
  struct Shared {};

  template <Direction direction, Input input>
  class Transform {
    using First = std::conditional_t<input == Input::bytes, tile::OneLimb, Limbs>;
    using Tables = three_phase::Tables<direction, First, Limbs>;
    static_assert(three_phase::terms_bound<First>(false) <= Plantard::max_input);

   public:
    PQ_DEVICE explicit Transform(Shared& /*shared*/)
        : first_(hw::table<Tables>.first.mine()),
          second_(hw::table<Tables>.second.mine()),
          third_(hw::table<Tables>.third.mine()) {}

    template <size_t count>
    PQ_DEVICE void operator()(Polys<count>& polys) const {
      constexpr bool forward = direction == Direction::forward;
      PQ_UNROLL
      for (Poly& poly : polys) {
        tile::Tile data;
        PQ_UNROLL
        for (unsigned slot = 0; slot < tile::slots; ++slot) {
          data[slot] = poly[forward ? three_phase::plain_slot(slot) : slot];
        }
        data = scale(First::template multiply<tile::Side::left>(first_, data));
        data = three_phase::join_terms<Limbs>(
            Limbs::template multiply<tile::Side::right>(third_, data));
        PQ_UNROLL
        for (unsigned slot = 0; slot < tile::slots; ++slot) {
          poly[forward ? slot : three_phase::plain_slot(slot)] = data[slot];
        }
      }
    }

   private:
    /// The second phase, to [0, q].
    [[nodiscard]] PQ_DEVICE tile::Tile scale(
        const std::array<tile::Tile, Tables::terms>& terms) const {
      tile::Tile scaled;
      PQ_UNROLL
      for (unsigned slot = 0; slot < tile::slots; ++slot) {
        uint32_t p = 0;
        PQ_UNROLL
        for (unsigned i = 0; i < Tables::terms; ++i) {
          p += terms[i][slot] * second_[Tables::Entries::pair_of(slot) * Tables::terms + i];
        }
        scaled[slot] = Plantard::finish_unsigned(p);
      }
      return scaled;
    }

    First::Table first_;
    hw::Fragment<lane_pairs * Tables::terms> second_;
    Limbs::Table third_;
  };
};

}  // namespace pqbench::PQ_TARGET::kyber
