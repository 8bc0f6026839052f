// ConvKyber's memory-free 3-phase NTT (sections 3.2.3 and 4.3) on int8 tensor cores: a tile
// product, an entrywise product and a tile product. A warp holds the polynomial as one tile, in
// registers throughout.
#pragma once

#include "kernels/ntt/phases.hpp"

namespace pqbench::PQ_TARGET::q3329 {
namespace three_phase {

using tile::Side;

template <Direction direction, class First, class Third>
struct Tables {
  using Entries = phases::Entries<direction>;
  static constexpr size_t terms = First::weights.size();

  tile::Table<First> first = tile::encode<First>(Side::left, Entries::first);
  /// A factor for each pair and term, so that one reduction joins the limbs and multiplies.
  hw::PerLane<lane_pairs * terms> second;
  tile::Table<Third> third = tile::encode<Third>(Side::right, Entries::third, Plantard::scale);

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

}  // namespace three_phase

template <class Limbs>
struct ThreePhase : phases::Method {
  static constexpr unsigned max_block = Limbs::weights.size() == 2 ? 1024 : 512;
  static constexpr unsigned max_transform_block = 1024;

  template <Direction direction, Input input>
  class Transform {
    using First = tile::FormatFor<input, Limbs>;
    using Tables = three_phase::Tables<direction, First, Limbs>;
    static_assert(tile::terms_bound<First>(false) <= Plantard::max_input);
    /// These limbs are picked out of a word anyway, so the second phase leaves them in its high
    /// half.
    static constexpr bool skips_shift = std::is_same_v<Limbs, tile::SchoolbookLimbs>;

   public:
    PQ_DEVICE Transform()
        : first_(hw::table<Tables>.first.mine()),
          second_(hw::table<Tables>.second.mine()),
          third_(hw::table<Tables>.third.mine()) {}

    template <size_t count>
    PQ_DEVICE void operator()(SlotArrays<count>& polys) const {
      phases::for_each_tile<direction>(polys, [&](const tile::Tile& data) {
        const tile::Tile scaled = scale(First::template multiply<tile::Side::left>(first_, data));
        if constexpr (skips_shift) {
          return tile::join_terms<Limbs>(
              Limbs::template multiply<tile::Side::right, true>(third_, scaled));
        } else {
          return tile::multiply<Limbs, tile::Side::right>(third_, scaled);
        }
      });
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
        scaled[slot] = Plantard::finish_unsigned<skips_shift ? 0 : 16>(p);
      }
      return scaled;
    }

    First::Table first_;
    hw::Fragment<lane_pairs * Tables::terms> second_;
    Limbs::Table third_;
  };
};

}  // namespace pqbench::PQ_TARGET::q3329
