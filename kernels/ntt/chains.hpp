// Kernels that repeat one step on data that stays on chip, so that its cost shows apart from
// memory's.
#pragma once

#include "kernels/field/reductions.hpp"
#include "kernels/ntt/transform_kernel.hpp"

namespace pqbench::PQ_TARGET::q3329 {

/// Coefficient i of the NTT chain's fixed polynomial, and the constant of the other chain's product
/// i.
constexpr int32_t chain_constant(unsigned i) { return Fq::power(3, i + 1); }

/// `links` times over: a forward transform, an entrywise product, and an inverse transform.
template <NttMethod Ntt, unsigned links>
struct TransformChain {
  static constexpr unsigned group = Ntt::group;
  static constexpr KernelTraits traits = ntt_traits<Ntt>(256, 512, /*passes=*/1);
  using Args = PolyArgs;

  struct Factors : hw::PerLane<lane_coefficients> {
    constexpr Factors() {
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        for (unsigned i = 0; i < lane_coefficients; ++i) {
          const unsigned index = 2 * Ntt::Transformed::pair_of(lane, i / 2) + i % 2;
          set(lane, i, Plantard::prepare(chain_constant(index))[0]);
        }
      }
    }
  };

  static PQ_DEVICE void run(const Args& args) {
    using Plain = PlainPoly<typename Ntt::Plain>;
    using Transformed = NttPoly<typename Ntt::Transformed>;
    const Transformer<Ntt, Direction::forward, Input::residues> forward{};
    const Transformer<Ntt, Direction::inverse, Input::residues> inverse{};
    const auto factors = hw::table<Factors>.mine();
    const auto scaled = [&](const Transformed& poly) {
      return Transformed{map(poly.slots, factors, [](int32_t x, uint32_t w) {
        return Plantard::finish_unsigned(x * w);
      })};
    };
    for_each_group<group, Input::residues, Plain>(args, [&](std::array<Plain, group> polys) {
      PQ_UNROLL_BY(1)
      for (unsigned link = 0; link < links; ++link) {
        polys = all_reduced<Ntt>(inverse(map(forward(polys), scaled)));
      }
      return polys;
    });
  }
};

/// Each value times `links` constants in turn. A lane holds 8 values, which hides each step's
/// latency.
template <ReductionMethod Reduction, unsigned links>
struct ProductChain {
  static constexpr unsigned group = 1;
  static constexpr KernelTraits traits{.default_block = 256, .unit = Unit::int32};
  using Args = PolyArgs;

  /// How many products a value takes before it must be reduced fully. Only K-RED's keep growing.
  static constexpr unsigned period = [] {
    unsigned products = 0;
    for (int32_t bound = residue_limit;
         products < links && Reduction::bound(bound) <= canonical_bound; ++products) {
      bound = Reduction::bound(bound);
    }
    return products;
  }();
  static_assert(period > 0, "a product must stay in range from a reduced input");

  struct Factors {
    std::array<typename Reduction::Factor, links> at{};

    constexpr Factors() {
      for (unsigned i = 0; i < links; ++i) {
        at[i] = Reduction::prepare(chain_constant(i));
      }
    }
  };

  static PQ_DEVICE void run(const Args& args) {
    using Poly = PlainPoly<Runs<4>>;
    for_each_group<group, Input::residues, Poly>(args, [](const std::array<Poly, group>& polys) {
      Poly values = polys[0];
      PQ_UNROLL_BY(16)
      for (unsigned link = 0; link < links; ++link) {
        const auto w = hw::uniform_table<Factors>.at[link];
        values = map(values, [&](int32_t x) { return times<Reduction>({x}, w).value; });
        if (period < links && link % period == period - 1) {
          values = map(values, [](int32_t x) { return canonical(x); });
        }
      }
      return std::array<Poly, group>{map(values, [](int32_t x) { return canonical(x); })};
    });
  }
};

}  // namespace pqbench::PQ_TARGET::q3329
