// The 3-phase NTT through the standard WMMA interface (ConvKyber, section 4.3.1), to show what
// keeping it in registers gains. WMMA's sums cannot feed its next product, so around each of the
// two a warp writes its polynomial to shared memory as bytes, and reads the sums back. Lane i holds
// coefficients 4i to 4i + 3 of each half of the matrix.
#pragma once

#include "kernels/hw/wmma.hpp"
#include "kernels/ntt/any_field/factors.hpp"
#include "kernels/ntt/tile.hpp"

namespace pqbench::PQ_TARGET::q3329 {
namespace through_memory {

using tile::Side;

struct alignas(32) ByteMatrix {
  std::array<int8_t, degree> at;
};

/// WMMA's operands are both signed, so data is split at 7 bits. As in SchoolbookLimbs, its high
/// limb meets the table times 128.
inline constexpr unsigned low_bits = 7;
inline constexpr int32_t sum_bound = tile::size * (128 + (residue_limit >> low_bits)) * half_q;

/// Z0 multiplies from the left, and Z2 from the right.
template <Direction direction, Side side>
struct Table {
  std::array<std::array<ByteMatrix, 2>, 2> by_data_limb{};

  constexpr Table() {
    for (unsigned place = 0; place < degree; ++place) {
      // The inverse's tables are transposed.
      const unsigned a = direction == Direction::forward ? place / 16 : place % 16;
      const unsigned b = direction == Direction::forward ? place % 16 : place / 16;
      const int32_t w = side == Side::left ? ntt::Factors<Fq>::z0(direction, a, b)
                                           : ntt::Factors<Fq>::z2(direction, b, a);
      for (unsigned i = 0; i < 4; ++i) {
        by_data_limb[i / 2][i % 2].at[place] =
            static_cast<int8_t>(tile::table_limb(w << i / 2 * low_bits, i % 2));
      }
    }
  }
};

/// A factor of two words for each of a lane's pairs. It also cancels the last reduction's scale.
template <Direction direction>
struct Scales : hw::PerLane<2 * lane_pairs> {
  constexpr Scales() {
    for (unsigned pair = 0; pair < degree / 2; ++pair) {
      const auto factor = Shoup::prepare(int64_t{Plantard::scale} *
                                         ntt::Factors<Fq>::z1(direction, pair / 8, pair % 8 * 2));
      const unsigned r = pair / 64 * 2 + pair % 2;
      set(pair % 64 / 2, 2 * r, factor[0]);
      set(pair % 64 / 2, 2 * r + 1, factor[1]);
    }
  }
};

struct Shared {
  std::array<ByteMatrix, 2> limbs;
  alignas(32) std::array<int32_t, degree> sums;
};

template <Direction direction, Side side, unsigned data_limbs>
class Product {
  using Constant = std::conditional_t<side == Side::left, hw::wmma::Left, hw::wmma::Right>;
  using Data = std::conditional_t<side == Side::left, hw::wmma::Right, hw::wmma::Left>;

 public:
  PQ_DEVICE Product() {
    const auto& table = hw::table<Table<direction, side>>.by_data_limb;
    PQ_UNROLL
    for (unsigned i = 0; i < 2 * data_limbs; ++i) {
      table_[i] = hw::wmma::load<Constant>(table[i / 2][i % 2].at.data());
    }
  }

  /// From values within 2^12, or bytes if there is one limb, to sums within sum_bound.
  [[nodiscard]] PQ_DEVICE Slots operator()(Slots poly) const {
    hw::note(Work::tile_product);
    auto& shared = hw::warp_shared<Shared>();
    PQ_UNROLL
    for (unsigned half = 0; half < 2; ++half) {
      const auto word = [&](unsigned limb) -> uint32_t& {
        return reinterpret_cast<uint32_t*>(&shared.limbs[limb])[half * warp_size + hw::lane()];
      };
      const auto limbs = split_bytes<low_bits>(&poly[4 * half]);
      word(0) = data_limbs == 1 ? pack_bytes(&poly[4 * half]) : limbs[0];
      if constexpr (data_limbs == 2) {
        word(1) = limbs[1];
      }
    }
    hw::sync_warp();
    hw::wmma::store(shared.sums.data(), 16, multiply(shared));
    hw::sync_warp();
    PQ_UNROLL
    for (unsigned half = 0; half < 2; ++half) {
      const auto sums =
          reinterpret_cast<const hw::Words<4>*>(&shared.sums)[half * warp_size + hw::lane()];
      PQ_UNROLL
      for (unsigned i = 0; i < 4; ++i) {
        poly[4 * half + i] = static_cast<int32_t>(sums.word[i]);
      }
    }
    return poly;
  }

 private:
  /// The table's high limb goes first and is scaled up, so that only one matrix of sums is stored.
  [[nodiscard]] PQ_DEVICE hw::wmma::Sums multiply(const Shared& shared) const {
    std::array<Data, data_limbs> data;
    PQ_UNROLL
    for (unsigned limb = 0; limb < data_limbs; ++limb) {
      data[limb] = hw::wmma::load<Data>(shared.limbs[limb].at.data());
    }
    hw::wmma::Sums sums = hw::wmma::zero();
    const auto add_products = [&](unsigned table_limb) {
      PQ_UNROLL
      for (unsigned limb = 0; limb < data_limbs; ++limb) {
        if constexpr (side == Side::left) {
          hw::wmma::add_product(sums, table_[2 * limb + table_limb], data[limb]);
        } else {
          hw::wmma::add_product(sums, data[limb], table_[2 * limb + table_limb]);
        }
      }
    };
    add_products(1);
    hw::wmma::scale(sums, 256);
    add_products(0);
    return sums;
  }

  std::array<Constant, 2 * data_limbs> table_;
};

}  // namespace through_memory

struct ThreePhaseWmma : NttDefaults {
  static constexpr Unit unit = Unit::int8_tensor;
  static constexpr size_t shared_bytes = sizeof(through_memory::Shared);
  static constexpr bool reduces_fully = true;
  using Plain = Runs<2>;
  using Transformed = Runs<2>;

  template <Direction direction, Input input>
  class Transform {
    static constexpr tile::Side first_side =
        direction == Direction::forward ? tile::Side::left : tile::Side::right;
    static_assert(Shoup::bound(through_memory::sum_bound) < residue_limit);

   public:
    PQ_DEVICE Transform() : second_(hw::table<through_memory::Scales<direction>>.mine()) {}

    template <size_t count>
    PQ_DEVICE void operator()(SlotArrays<count>& polys) const {
      PQ_UNROLL
      for (Slots& poly : polys) {
        poly = first_(poly);
        PQ_UNROLL
        for (unsigned i = 0; i < lane_coefficients; ++i) {
          poly[i] = times<Shoup>({poly[i]}, {second_[i / 2 * 2], second_[i / 2 * 2 + 1]}).value;
        }
        poly = map(third_(poly),
                   [](int32_t sum) { return tile::unscale<through_memory::sum_bound>(sum); });
      }
    }

   private:
    through_memory::Product<direction, first_side, input == Input::bytes ? 1 : 2> first_;
    hw::Fragment<2 * lane_pairs> second_;
    through_memory::Product<direction, tile::opposite(first_side), 2> third_;
  };
};

}  // namespace pqbench::PQ_TARGET::q3329
