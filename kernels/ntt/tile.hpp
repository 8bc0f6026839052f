// Products modulo q of two 16 x 16 tiles on int8 tensor cores: one of data, and one a constant
// table. any_field/tile_layout.hpp says who holds what.
//
// A format says how values become bytes. It has:
//   weights, bounds   the product is the sum of weights[i] * terms[i], with |terms[i]| <= bounds[i]
//   Table, encode     a lane's registers for its eight entries of a table
//   multiply          the terms. It reads only the low 16 bits of each value
#pragma once

#include "kernels/codec/bytes.hpp"
#include "kernels/field/reductions.hpp"
#include "kernels/ntt/any_field/tile_layout.hpp"
#include "kernels/ntt/method.hpp"

namespace pqbench::PQ_TARGET::q3329::tile {

using namespace ntt::tile;

/// With two values to a register: the one that holds slots 2 * couple and 2 * couple + 1.
constexpr unsigned register_of(unsigned couple, Side side) {
  return side == Side::right ? couple : couple % 2 * 2 + couple / 2;
}

/// A centred table entry as two signed bytes: x = 256 * high + low, with |high| <= 7.
constexpr uint32_t table_limb(int64_t entry, unsigned limb) {
  const int32_t x = Fq::centred(entry);
  const auto low = static_cast<int8_t>(x);
  return (limb == 0 ? low : (x - low) / 256) & 0xFF;
}

/// X * Y^T for tiles of signed bytes, a register to a row.
PQ_DEVICE Tile multiply_bytes(hw::Fragment<2> x, hw::Fragment<2> y) {
  return join_halves([&](unsigned n) { return hw::mma_s8_s8(x, {y[n]}); });
}

/// Data that fits a signed byte needs no split (ConvKyber, section 5.2.3).
struct OneLimb {
  static constexpr std::array<int32_t, 2> weights{1, 256};
  static constexpr std::array<int32_t, 2> bounds{size * 128 * 128, size * 128 * 7};
  using Table = hw::Fragment<4>;

  static constexpr Table encode(const Tile& entries, Side /*side*/) {
    Table table{};
    for (unsigned limb = 0; limb < 2; ++limb) {
      for (unsigned slot = 0; slot < slots; ++slot) {
        table[2 * limb + slot / 4] |= table_limb(entries[slot], limb) << slot % 4 * 8;
      }
    }
    return table;
  }

  template <Side side>
  static PQ_DEVICE std::array<Tile, 2> multiply(const Table& table, const Tile& data) {
    static_assert(side == Side::left, "only a transform's first phase sees bytes");
    hw::note(Work::tile_product);
    const hw::Fragment<2> bytes{pack_bytes(data.data()), pack_bytes(data.data() + 4)};
    return {multiply_bytes({table[0], table[1]}, bytes),
            multiply_bytes({table[2], table[3]}, bytes)};
  }
};

/// Residues as two bytes, with all four products of limbs. The data's bytes lie side by side along
/// k, as they do in a register, and meet w and 256 * w mod q: one k = 32 `mma` makes two products.
struct SchoolbookLimbs {
  static constexpr int32_t byte_sum = 255 + (residue_limit - 1) / 256;
  static constexpr std::array<int32_t, 2> weights{1, 256};
  static constexpr std::array<int32_t, 2> bounds{size * byte_sum * 128, size * byte_sum * 7};
  using Table = hw::Fragment<8>;

  static constexpr Table encode(const Tile& entries, Side side) {
    Table table{};
    for (unsigned limb = 0; limb < 2; ++limb) {
      for (unsigned slot = 0; slot < slots; ++slot) {
        const int64_t w = entries[slot];
        const uint32_t bytes = table_limb(w, limb) | table_limb(256 * w, limb) << 8;
        table[4 * limb + register_of(slot / 2, side)] |= bytes << slot % 2 * 16;
      }
    }
    return table;
  }

  template <Side side, bool reads_high_halves = false>
  static PQ_DEVICE std::array<Tile, 2> multiply(const Table& table, const Tile& data) {
    hw::note(Work::tile_product);
    hw::Fragment<4> halves;
    PQ_UNROLL
    for (unsigned couple = 0; couple < 4; ++couple) {
      halves[register_of(couple, opposite(side))] = hw::pick_bytes(
          data[2 * couple], data[2 * couple + 1], reads_high_halves ? 0x7632 : 0x5410);
    }
    const auto by_limb = [&](const uint32_t* w) {
      return join_halves([&](size_t n) {
        if constexpr (side == Side::left) {
          return hw::mma_s8_u8({w[0], w[1], w[2], w[3]}, {halves[2 * n], halves[2 * n + 1]});
        } else {
          return hw::mma_u8_s8(halves, {w[2 * n], w[2 * n + 1]});
        }
      });
    };
    return {by_limb(table.data()), by_limb(table.data() + 4)};
  }
};

/// Three products in place of four (ConvKyber, figure 7). Limbs have 6 bits, since their sum must
/// fit a signed byte too.
struct KaratsubaLimbs {
  static constexpr int32_t base = 64;
  static constexpr int32_t limb_sum = size * (base - 1) * (base - 1);
  static constexpr std::array<int32_t, 3> weights{1 - base, base* base - base, base};
  static constexpr std::array<int32_t, 3> bounds{limb_sum, limb_sum, 4 * limb_sum};
  using Table = hw::Fragment<6>;

  static constexpr Table encode(const Tile& entries, Side /*side*/) {
    Table table{};
    for (unsigned slot = 0; slot < slots; ++slot) {
      const uint32_t low = entries[slot] % base;
      const uint32_t high = entries[slot] / base;
      table[slot / 4] |= low << slot % 4 * 8;
      table[2 + slot / 4] |= high << slot % 4 * 8;
      table[4 + slot / 4] |= (low + high) << slot % 4 * 8;
    }
    return table;
  }

  template <Side side>
  static PQ_DEVICE std::array<Tile, 3> multiply(const Table& table, const Tile& data) {
    hw::note(Work::tile_product);
    const auto upper = split_bytes<6>(data.data());
    const auto lower = split_bytes<6>(data.data() + 4);
    const auto term = [&](unsigned index, hw::Fragment<2> limb) {
      const auto w = hw::part<2>(table, index);
      return side == Side::left ? multiply_bytes(w, limb) : multiply_bytes(limb, w);
    };
    return {term(0, {upper[0], lower[0]}), term(1, {upper[1], lower[1]}),
            term(2, {upper[0] + upper[1], lower[0] + lower[1]})};
  }
};

/// The format of a transform's first product.
template <Input input, class Limbs>
using FormatFor = std::conditional_t<input == Input::bytes, OneLimb, Limbs>;

template <class Format, class Entry>
constexpr Table<Format> encode(Side side, Entry entry, int64_t scale = 1) {
  return encode_over<Fq, Format>(side, entry, scale);
}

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

/// A sum within `bound`, divided by Plantard::scale, in [0, q).
template <int64_t bound>
PQ_DEVICE int32_t unscale(int32_t sum) {
  // The offset keeps the sum positive, which makes the high word exact and less than q.
  constexpr auto offset = static_cast<uint32_t>(Fq::round_up_to_q(bound));
  static_assert(bound + q <= INT32_MAX);
  return static_cast<int32_t>(hw::multiply_high((sum + offset) * Fq::q_inverse, q));
}

/// The terms' weighted sum, divided by Plantard::scale, in [0, q).
template <class Format, class Values>
PQ_DEVICE Values join_terms(const std::array<Values, Format::weights.size()>& terms) {
  constexpr auto weights = Format::weights;
  Values sums{};
  PQ_UNROLL
  for (unsigned i = 0; i < weights.size(); ++i) {
    sums =
        map(sums, terms[i], [w = weights[i]](int32_t sum, int32_t term) { return sum + w * term; });
  }
  constexpr int64_t bound = terms_bound<Format>(true);
  return map(sums, [](int32_t sum) { return unscale<bound>(sum); });
}

/// The product in [0, q), for a table that was encoded times Plantard::scale.
template <class Format, Side side>
PQ_DEVICE Tile multiply(const typename Format::Table& table, const Tile& data) {
  return join_terms<Format>(Format::template multiply<side>(table, data));
}

}  // namespace pqbench::PQ_TARGET::q3329::tile
