// The 3-phase NTT on FP16 tensor cores, with its reductions in FP32. It is in no paper. A warp
// holds the polynomial as one tile, in registers throughout.
//
// FP16 holds the integers up to 2^11 and FP32 those up to 2^24, so a tile product is exact if every
// row of its table, in magnitude, times the largest input stays within 2^24. A table that fails
// this is split into two limbs.
#pragma once

#include <algorithm>
#include <bit>

#include "kernels/ntt/phases.hpp"

namespace pqbench::PQ_TARGET::q3329 {
namespace half {

using tile::Side;
using Floats = std::array<float, tile::slots>;

inline constexpr int32_t fp16_exact = 1 << 11;
inline constexpr int32_t fp32_exact = 1 << 24;

/// Adding it rounds to an integer, which is then the low bits of the sum, for |x| < 2^22.
inline constexpr float rounder = 3 << 22;
inline constexpr int32_t rounder_bits = std::bit_cast<int32_t>(rounder);

constexpr int32_t magnitude(int32_t x) { return x < 0 ? -x : x; }

/// The FP16 encoding of an integer of at most 2^11.
constexpr uint32_t fp16_bits(int32_t x) {
  const auto size = static_cast<uint32_t>(magnitude(x));
  const int exponent = static_cast<int>(std::bit_width(size)) - 1;
  return x == 0 ? 0 : (x < 0 ? 0x8000 : 0) | ((14 + exponent) * 1024 + (size * 1024 >> exponent));
}

/// The centred residue of an integer of at most 2^24.
PQ_DEVICE float centre(float x) {
  constexpr float reciprocal = 1.0F / q;
  // x / q is never within 1 / 2q of a tie, and the reciprocal's error moves it by less.
  constexpr double error = (double{reciprocal} * q - 1) * fp32_exact;
  static_assert(-0.5 < error && error < 0.5);
  return hw::multiply_add(hw::multiply_add(x, reciprocal, rounder) - rounder, -q, x);
}

/// A tile product by the table Phase::entry, of inputs within Phase::input_bound. Each sum starts
/// at Phase::start of its row, which is a centred residue.
template <class Phase>
class Product {
  static_assert(Phase::input_bound <= fp16_exact);
  static constexpr int32_t limb_weight = 64;

  static constexpr int32_t limb_of(int32_t entry, unsigned limb, unsigned limbs) {
    const int32_t x = Fq::centred(entry);
    return limbs == 1 ? x : limb == 0 ? x % limb_weight : x / limb_weight;
  }

  /// Whether all partial sums are exact, and stay so when the reduced high limb joins the low one.
  static constexpr bool is_exact(unsigned limbs) {
    int64_t heaviest_row = 0;
    for (unsigned line = 0; line < limbs * tile::size; ++line) {
      int64_t weight = 0;
      for (unsigned column = 0; column < tile::size; ++column) {
        weight += magnitude(limb_of(Phase::entry(line / limbs, column), line % limbs, limbs));
      }
      heaviest_row = std::max(heaviest_row, weight);
    }
    const int64_t joined = limbs == 1 ? 0 : limb_weight * half_q;
    return heaviest_row * Phase::input_bound + half_q + joined <= fp32_exact;
  }

  static constexpr unsigned limbs = is_exact(1) ? 1 : 2;
  static_assert(is_exact(limbs));

  /// Four registers a limb, then the starts of the lane's two rows.
  static constexpr unsigned first_start = 4 * limbs;

 public:
  struct Table : hw::PerLane<first_start + 2> {
    constexpr Table() {
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        hw::Fragment<first_start + 2> words{};
        for (unsigned slot = 0; slot < tile::slots; ++slot) {
          const unsigned row = tile::row_of(lane, slot);
          const int32_t entry = Phase::entry(row, tile::column_of(lane, slot));
          for (unsigned limb = 0; limb < limbs; ++limb) {
            words[4 * limb + tile::register_of(slot / 2, Phase::side)] |=
                fp16_bits(limb_of(entry, limb, limbs)) << slot % 2 * 16;
          }
          words[first_start + slot / 4] =
              std::bit_cast<uint32_t>(static_cast<float>(Phase::start(row)));
        }
        this->set(lane, words);
      }
    }
  };

  PQ_DEVICE Product() : words_(hw::table<Table>.mine()) {}

  /// Centred residues.
  [[nodiscard]] PQ_DEVICE Floats operator()(const Floats& data) const {
    hw::note(Work::tile_product);
    hw::Fragment<4> halves;
    PQ_UNROLL
    for (unsigned couple = 0; couple < 4; ++couple) {
      halves[tile::register_of(couple, tile::opposite(Phase::side))] =
          hw::pack_halves(data[2 * couple], data[2 * couple + 1]);
    }
    const auto upper = std::bit_cast<float>(words_[first_start]);
    const auto lower = std::bit_cast<float>(words_[first_start + 1]);
    Floats sums = by_limb(0, halves, {upper, upper, lower, lower});
    if constexpr (limbs == 2) {
      sums = map(sums, by_limb(1, halves, {}), [](float low, float high) {
        return hw::multiply_add(centre(high), limb_weight, low);
      });
    }
    return map(sums, [](float sum) { return centre(sum); });
  }

 private:
  [[nodiscard]] PQ_DEVICE Floats by_limb(unsigned limb, hw::Fragment<4> data,
                                         hw::FloatSums start) const {
    const uint32_t* w = &words_[4 * limb];
    return tile::join_halves([&](size_t n) {
      if constexpr (Phase::side == Side::left) {
        return hw::mma_f16({w[0], w[1], w[2], w[3]}, {data[2 * n], data[2 * n + 1]}, start);
      } else {
        return hw::mma_f16(data, {w[2 * n], w[2 * n + 1]}, start);
      }
    });
  }

  hw::Fragment<first_start + 2> words_;
};

/// A residue is too large for FP16, so 2^11 is taken from it, and the sums start with that made
/// good.
template <Direction direction, Input input>
struct FirstPhase {
  static constexpr Side side = Side::left;
  static constexpr int32_t offset = input == Input::residues ? fp16_exact : 0;
  static constexpr int32_t input_bound = input == Input::residues ? fp16_exact : 128;
  static constexpr auto entry = phases::Entries<direction>::first;

  static constexpr int32_t start(unsigned row) {
    int64_t sum = 0;
    for (unsigned column = 0; column < tile::size; ++column) {
      sum += entry(row, column);
    }
    return Fq::centred(sum * offset);
  }
};

/// The sums start (q - 1) / 2 low, so that adding it to their centred residues gives [0, q).
template <Direction direction>
struct ThirdPhase {
  static constexpr Side side = Side::right;
  static constexpr int32_t input_bound = half_q;
  static constexpr auto entry = phases::Entries<direction>::third;

  static constexpr int32_t start(unsigned /*row*/) { return -half_q; }
};

template <Direction direction>
struct SecondPhase : hw::PerLane<lane_pairs> {
  using Entries = phases::Entries<direction>;
  static_assert(half_q * half_q <= fp32_exact);

  constexpr SecondPhase() {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      for (unsigned slot = 0; slot < tile::slots; ++slot) {
        const int32_t w = Entries::second(tile::row_of(lane, slot), tile::column_of(lane, slot));
        set(lane, Entries::pair_of(slot),
            std::bit_cast<uint32_t>(static_cast<float>(Fq::centred(w))));
      }
    }
  }
};

}  // namespace half

struct ThreePhaseHalf : phases::Method {
  static constexpr Unit unit = Unit::fp16_tensor;

  template <Direction direction, Input input>
  class Transform {
    using First = half::FirstPhase<direction, input>;
    using Second = half::SecondPhase<direction>;

   public:
    PQ_DEVICE Transform() : second_(hw::table<Second>.mine()) {}

    template <size_t count>
    PQ_DEVICE void operator()(SlotArrays<count>& polys) const {
      phases::for_each_tile<direction>(polys, [&](tile::Tile data) {
        half::Floats values;
        PQ_UNROLL
        for (unsigned slot = 0; slot < tile::slots; ++slot) {
          values[slot] = static_cast<float>(data[slot] - First::offset);
        }
        values = first_(values);
        PQ_UNROLL
        for (unsigned slot = 0; slot < tile::slots; ++slot) {
          hw::note(Work::multiplication);
          values[slot] = half::centre(
              values[slot] * std::bit_cast<float>(second_[Second::Entries::pair_of(slot)]));
        }
        values = third_(values);
        PQ_UNROLL
        for (unsigned slot = 0; slot < tile::slots; ++slot) {
          data[slot] =
              std::bit_cast<int32_t>(values[slot] + (half::rounder + half_q)) - half::rounder_bits;
        }
        return data;
      });
    }

   private:
    half::Product<First> first_;
    hw::Fragment<lane_pairs> second_;
    half::Product<half::ThirdPhase<direction>> third_;
  };
};

}  // namespace pqbench::PQ_TARGET::q3329
