// The scanning NTT (Wan et al., as described in ConvKyber, section 3.1): one product with the whole
// 128 x 128 transform matrix, scanned a tile at a time on int8 tensor cores.
//
// The even and odd halves of four polynomials are the eight columns of an `mma`. A warp regroups
// its polynomials into columns through shared memory, keeps them in registers while it scans the
// table once, and regroups the results. The table is 32 KB, and is read through L1.
#pragma once

#include <algorithm>

#include "kernels/ntt/tile.hpp"

namespace pqbench::PQ_TARGET::q3329 {
namespace scanning {

inline constexpr unsigned points = degree / 2;
inline constexpr unsigned bands = points / 16;  ///< Of 16 outputs.
inline constexpr unsigned steps = points / 32;  ///< Of 32 inputs.
inline constexpr unsigned polys_in_set = 4;
inline constexpr unsigned max_polys = 2 * polys_in_set;

/// Each fragment of the table meets both limbs of the data, which halves the table's traffic.
struct Terms {
  static constexpr std::array<int32_t, 3> weights{1, 256, Fq::centred(256 * 256)};
  static constexpr std::array<int32_t, 3> bounds{points * 255 * 128, points * (255 * 7 + 15 * 128),
                                                 points * 15 * 7};
};

/// Rows are ordered so that two bands leave lane 4g + t four consecutive pairs of polynomial t.
template <Direction direction>
struct Table {
  std::array<std::array<std::array<hw::PerLane<4>, 2>, steps>, bands> fragments;

  constexpr Table() {
    std::array<uint32_t, 256> limbs{};
    const int64_t scale =
        Plantard::scale * (direction == Direction::forward ? 1 : Fq::inverse(points));
    for (int exponent = 0; exponent < 256; ++exponent) {
      const int64_t w = scale * Fq::zeta(direction == Direction::forward ? exponent : -exponent);
      limbs[exponent] = tile::table_limb(w, 0) | tile::table_limb(w, 1) << 8;
    }
    std::array<unsigned, points> roots{};
    for (unsigned i = 0; i < points; ++i) {
      roots[i] = 2 * bit_reverse(i, 7) + 1;
    }
    for (unsigned output = 0; output < points; ++output) {
      for (unsigned first = 0; first < points; first += 4) {
        uint32_t low = 0;
        uint32_t high = 0;
        for (unsigned input = first; input < first + 4; ++input) {
          const uint32_t both = limbs[(direction == Direction::forward ? roots[output] * input
                                                                       : roots[input] * output) %
                                      256];
          low = low >> 8 | both << 24;
          high = high >> 8 | both >> 8 << 24;
        }
        auto& by_limb = fragments[output / 32 * 2 + output % 4 / 2][first / 32];
        const unsigned lane = output % 32 / 4 * 4 + first % 16 / 4;
        const unsigned word = first % 32 / 16 * 2 + output % 2;
        by_limb[0].set(lane, word, low);
        by_limb[1].set(lane, word, high);
      }
    }
  }
};

/// Both are padded to be free of bank conflicts.
struct Shared {
  /// For each 8 coefficients: the low and high bytes of the even ones, then those of the odd ones.
  std::array<std::array<hw::Words<4>, warp_size + 4>, polys_in_set> inputs;
  std::array<std::array<hw::Words<4>, warp_size + 2>, max_polys> outputs;
};

/// A lane's part of eight columns, by step and limb.
using Columns = std::array<std::array<hw::Fragment<2>, 2>, steps>;

}  // namespace scanning

struct Scanning : NttDefaults {
  static constexpr Unit unit = Unit::int8_tensor;
  static constexpr size_t shared_bytes = sizeof(scanning::Shared);
  static constexpr unsigned group = scanning::max_polys;
  static constexpr unsigned max_block = 512;
  static constexpr bool reduces_fully = true;
  using Plain = Runs<4>;
  using Transformed = Runs<4>;

  template <Direction direction, Input input>
  class Transform {
   public:
    template <size_t count>
    PQ_DEVICE void operator()(SlotArrays<count>& polys) const {
      using scanning::polys_in_set;
      static_assert(count <= scanning::max_polys);
      constexpr unsigned sets = (count + polys_in_set - 1) / polys_in_set;
      std::array<scanning::Columns, sets> columns;
      PQ_UNROLL
      for (unsigned set = 0; set < sets; ++set) {
        columns[set] = to_columns(polys, set * polys_in_set);
      }
      PQ_UNROLL_BY(1)
      for (unsigned quarter = 0; quarter < scanning::bands / 2; ++quarter) {
        const auto first = scan(2 * quarter, columns);
        const auto second = scan(2 * quarter + 1, columns);
        PQ_UNROLL
        for (unsigned set = 0; set < sets; ++set) {
          shared().outputs[set * polys_in_set + hw::lane() % 4][8 * quarter + hw::lane() / 4] = {
              first[set][0], first[set][1], second[set][0], second[set][1]};
        }
      }
      hw::sync_warp();
      PQ_UNROLL
      for (unsigned p = 0; p < count; ++p) {
        const hw::Words<4> pairs = shared().outputs[p][hw::lane()];
        PQ_UNROLL
        for (unsigned i = 0; i < lane_coefficients; ++i) {
          polys[p][i] = static_cast<int32_t>(pairs.word[i / 2] >> i % 2 * 16 & 0xFFFF);
        }
      }
    }

   private:
    static PQ_DEVICE scanning::Shared& shared() { return hw::warp_shared<scanning::Shared>(); }

    /// Columns past the last polynomial repeat it.
    template <size_t count>
    static PQ_DEVICE scanning::Columns to_columns(const SlotArrays<count>& polys, unsigned first) {
      const unsigned present = std::min<unsigned>(count - first, +scanning::polys_in_set);
      PQ_UNROLL
      for (unsigned p = 0; p < present; ++p) {
        const Slots& x = polys[first + p];
        const auto even = split_bytes<8>(std::array{x[0], x[2], x[4], x[6]}.data());
        const auto odd = split_bytes<8>(std::array{x[1], x[3], x[5], x[7]}.data());
        shared().inputs[p][hw::lane()] = {even[0], even[1], odd[0], odd[1]};
      }
      hw::sync_warp();
      const unsigned column = hw::lane() / 4;
      const auto* mine = reinterpret_cast<const hw::Words<2>*>(
                             &shared().inputs[std::min(column / 2, present - 1)][hw::lane() % 4]) +
                         column % 2;
      scanning::Columns columns;
      PQ_UNROLL
      for (unsigned i = 0; i < 2 * scanning::steps; ++i) {
        const hw::Words<2> limbs = mine[8 * i];
        columns[i / 2][0][i % 2] = limbs.word[0];
        columns[i / 2][1][i % 2] = limbs.word[1];
      }
      hw::sync_warp();
      return columns;
    }

    /// One band of outputs: for each set, the two pairs that this lane is left with.
    template <size_t sets>
    static PQ_DEVICE auto scan(unsigned band, const std::array<scanning::Columns, sets>& columns) {
      std::array<std::array<hw::IntSums, 3>, sets> terms{};
      PQ_UNROLL
      for (unsigned step = 0; step < scanning::steps; ++step) {
        const auto& by_limb = hw::table<scanning::Table<direction>>.fragments[band][step];
        const std::array table{by_limb[0].mine(), by_limb[1].mine()};
        PQ_UNROLL
        for (unsigned set = 0; set < sets; ++set) {
          hw::note(Work::tile_product);
          const auto& data = columns[set][step];
          PQ_UNROLL
          for (unsigned limb = 0; limb < 2; ++limb) {
            hw::IntSums* sums = &terms[set][limb];
            if constexpr (input == Input::bytes) {
              sums[0] = hw::mma_s8_s8_k32(table[limb], data[0], sums[0]);
            } else {
              sums[0] = hw::mma_s8_u8(table[limb], data[0], sums[0]);
              sums[1] = hw::mma_s8_u8(table[limb], data[1], sums[1]);
            }
          }
        }
      }
      std::array<hw::Fragment<2>, sets> pairs;
      PQ_UNROLL
      for (unsigned set = 0; set < sets; ++set) {
        const hw::IntSums x = tile::join_terms<scanning::Terms>(terms[set]);
        pairs[set] = {hw::pick_bytes(x[0], x[1], 0x5410), hw::pick_bytes(x[2], x[3], 0x5410)};
      }
      return pairs;
    }
  };
};

}  // namespace pqbench::PQ_TARGET::q3329
