// ConvKyber's 3-phase NTT (sections 3.2.3 and 4.3) modulo 8380417, on int8 tensor cores. A warp
// holds the polynomial as one tile, in registers throughout.
#pragma once

#include "kernels/ntt/any_field/phases.hpp"
#include "kernels/ntt/q8380417/method.hpp"

namespace pqbench::PQ_TARGET::q8380417 {

/// A tile product of 23-bit values. A register's four bytes lie side by side along k, and byte b
/// meets 256^b * w mod q, so the data is never split. The table has three signed limbs, and a
/// product takes 12 `mma` where one modulo 3329 takes 4.
struct WordLimbs {
  using Side = ntt::tile::Side;
  using Tile = ntt::tile::Tile;
  static constexpr unsigned limbs = 3;
  static constexpr unsigned slots = ntt::tile::slots;
  using Table = hw::Fragment<limbs * slots>;

  static constexpr unsigned register_of(unsigned slot, Side side) {
    return side == Side::right ? slot : slot % 4 * 2 + slot / 4;
  }

  static constexpr Table encode(const Tile& entries, Side side) {
    Table table{};
    for (unsigned slot = 0; slot < slots; ++slot) {
      for (unsigned byte = 0; byte < 4; ++byte) {
        int32_t rest = Fq::centred(int64_t{entries[slot]} << 8 * byte);
        for (unsigned limb = 0; limb < limbs; ++limb) {
          table[slots * limb + register_of(slot, side)] |= (rest & 0xFFU) << 8 * byte;
          rest = (rest - static_cast<int8_t>(rest)) / 256;
        }
      }
    }
    return table;
  }

  /// A loose product, of data with |x| < q.
  template <Side side>
  static PQ_DEVICE Tile multiply(const Table& table, const Tile& data) {
    hw::note(Work::tile_product);
    hw::Fragment<slots> words;
    PQ_UNROLL
    for (unsigned slot = 0; slot < slots; ++slot) {
      words[register_of(slot, opposite(side))] = data[slot] + q;
    }
    const auto by_limb = [&](unsigned limb) {
      const auto w = hw::part<slots>(table, limb);
      return ntt::tile::join_halves([&](unsigned n) {
        hw::IntSums sums{};
        PQ_UNROLL
        for (unsigned step = 0; step < 2; ++step) {
          if constexpr (side == Side::left) {
            sums = hw::mma_s8_u8(hw::part<4>(w, step), hw::part<2>(words, 2 * n + step), sums);
          } else {
            sums = hw::mma_u8_s8(hw::part<4>(words, step), hw::part<2>(w, 2 * n + step), sums);
          }
        }
        return sums;
      });
    };
    const std::array<Tile, limbs> terms{by_limb(0), by_limb(1), by_limb(2)};
    Tile product;
    PQ_UNROLL
    for (unsigned slot = 0; slot < slots; ++slot) {
      product[slot] = join(terms[0][slot], terms[1][slot], terms[2][slot]);
    }
    return product;
  }

 private:
  /// The sum has 37 bits. Less about its quotient by 2^23 times q, it is loose, so it may wrap.
  static PQ_DEVICE int32_t join(int32_t low, int32_t middle, int32_t high) {
    constexpr int64_t low_bound = 4 * ntt::tile::size * 255 * 128;
    constexpr int64_t most_quotient = (low_bound / 2 + low_bound / 256) / 128 + 1;
    static_assert(low_bound + (1 << 23) + most_quotient * ((1 << 23) - q) <= loose_bound);
    const auto quotient = static_cast<uint32_t>((high + (middle >> 8)) >> 7);
    return static_cast<int32_t>(low + 256U * middle + 65536U * high - quotient * q);
  }
};

struct ThreePhase {
  static constexpr Unit unit = Unit::int8_tensor;
  using Plain = ntt::phases::PlainLayout;
  using Transformed = Runs<2>;

  template <Direction direction, int32_t scale>
  struct Tables {
    using Entries = ntt::phases::EntriesOver<Fq, direction>;
    using Side = ntt::tile::Side;

    ntt::tile::Table<WordLimbs> first =
        ntt::tile::encode_over<Fq, WordLimbs>(Side::left, Entries::first, scale);
    hw::PerLane<ntt::tile::slots> second;
    ntt::tile::Table<WordLimbs> third =
        ntt::tile::encode_over<Fq, WordLimbs>(Side::right, Entries::third);

    constexpr Tables() {
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        for (unsigned slot = 0; slot < ntt::tile::slots; ++slot) {
          const int64_t w =
              Entries::second(ntt::tile::row_of(lane, slot), ntt::tile::column_of(lane, slot));
          second.set(lane, slot, Fq::centred(w * montgomery_scale));
        }
      }
    }
  };

  template <Direction direction, int32_t scale>
  class Transform {
    using Side = ntt::tile::Side;

   public:
    PQ_DEVICE Transform()
        : first_(hw::table<Tables<direction, scale>>.first.mine()),
          second_(hw::table<Tables<direction, scale>>.second.mine()),
          third_(hw::table<Tables<direction, scale>>.third.mine()) {}

    PQ_DEVICE Slots operator()(const Slots& poly, ntt::Exchange& /*exchange*/) const {
      SlotArrays<1> polys{poly};
      ntt::phases::for_each_tile<direction>(polys, [&](const ntt::tile::Tile& data) {
        const auto scaled = map(
            WordLimbs::multiply<Side::left>(first_, data), second_,
            [](int32_t x, uint32_t w) { return montgomery(int64_t{x} * static_cast<int32_t>(w)); });
        return WordLimbs::multiply<Side::right>(third_, scaled);
      });
      return polys[0];
    }

   private:
    WordLimbs::Table first_;
    hw::Fragment<ntt::tile::slots> second_;
    WordLimbs::Table third_;
  };
};

}  // namespace pqbench::PQ_TARGET::q8380417
