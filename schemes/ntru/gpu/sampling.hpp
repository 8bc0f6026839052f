// NTRU's samplers (specification, section 1.10). One warp holds an item.
#pragma once

#include "kernels/codec/bytes.hpp"
#include "kernels/sample/sort.hpp"
#include "schemes/ntru/gpu/formats.hpp"

namespace pqbench::PQ_TARGET::ntru {

struct SampleArgs {
  size_t count;
  Items coins;
  bool is_key;
  /// f and g, or r and m, as padded arrays.
  Items first;
  Items second;
  Items packed;  ///< Takes f, or both r and m.
};

template <unsigned n>
struct Sample : Formats<n, 0> {
  using F = Formats<n, 0>;
  using R = F::R;
  using Poly = F::Poly;
  using Args = SampleArgs;
  static constexpr KernelTraits traits{.default_block = 128,
                                       .max_block = 512,
                                       .shared_per_warp = sizeof(typename F::Staging),
                                       .unit = Unit::alu};
  static constexpr unsigned weight = F::params.weight();

  static PQ_DEVICE Poly iid(Items coins, size_t index) {
    const auto* bytes = hw::item<uint8_t>(coins, index);
    return R::template make<n - 1>(
        [&](unsigned slot) { return ternary_of(hw::load(bytes + index_of(slot))); });
  }

  /// Negates the even coefficients if that makes neighbours agree more than they differ.
  static PQ_DEVICE Poly with_positive_correlation(const Poly& v) {
    const Poly shifted = F::times_x(v);
    const int32_t sum = warp_sum(R::make([&](unsigned slot) { return v[slot] * shifted[slot]; }));
    const int32_t sign = sum >> 31 | 1;
    return R::make([&](unsigned slot) { return slot % 2 == 0 ? sign * v[slot] : v[slot]; });
  }

  /// Shuffles a fixed set of coefficients, by sorting them under random keys.
  static PQ_DEVICE Poly fixed_type(Items coins, size_t index) {
    constexpr unsigned lane_keys = round_up(divide_up(n - 1, warp_size), 8);
    static_assert(warp_size * lane_keys <= sizeof(typename F::Staging));
    const BitString string(coins, index);
    std::array<int32_t, lane_keys> keys;
    PQ_UNROLL
    for (unsigned slot = 0; slot < lane_keys; ++slot) {
      const unsigned i = slot * warp_size + hw::lane();
      const uint32_t tag = i < weight / 2 ? 1 : i < weight ? 2 : 0;
      keys[slot] = i < n - 1 ? static_cast<int32_t>(4 * string.bits(30 * i, 30) + tag) : INT32_MAX;
    }
    sort::sort_warp(keys);
    PQ_UNROLL
    for (unsigned slot = 0; slot < lane_keys; slot += 4) {
      const uint32_t tags = pack_bytes(&keys[slot]);
      // A tag of 2 stands for -1.
      F::staged_words()[(hw::lane() * lane_keys + slot) / 4] =
          (tags & 0x01010101) | (tags >> 1 & 0x01010101) * 0xFF;
    }
    return F::collect();
  }

  static Writes writes(const Args& args) { return {args.first, args.second, args.packed}; }

  static PQ_DEVICE void run(const Args& args) {
    hw::for_each_by_warp(args.count, [&](size_t index) {
      const auto keep = [&](Poly poly, Items array, bool packs, Items string) {
        if (F::params.is_hrss && args.is_key) {
          poly = with_positive_correlation(poly);
        }
        R::store(poly, hw::item<int8_t>(array, index));
        if (packs) {
          F::pack_ternary(poly, string, index);
        }
      };
      keep(iid(args.coins, index), args.first, true, args.packed);
      Poly second;
      if constexpr (F::params.is_hrss) {
        second = iid(args.coins.from(n - 1), index);
      } else {
        second = fixed_type(args.coins.from(n - 1), index);
      }
      keep(second, args.second, !args.is_key, args.packed.from(F::ternary_bytes));
    });
  }
};

}  // namespace pqbench::PQ_TARGET::ntru
