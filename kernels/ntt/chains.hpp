// Kernels that repeat one step on data that stays on chip, so that its cost shows apart from
// memory's.
#pragma once

#include "kernels/field/reductions.hpp"
#include "kernels/ntt/transform_kernel.hpp"

namespace pqbench::PQ_TARGET::kyber {

/// Coefficient i of the NTT chain's fixed polynomial, and the constant of the other chain's product
/// i.
constexpr int32_t chain_constant(unsigned i) { return exact::power(3, i + 1); }

/// `links` times over: a forward transform, an entrywise product, and an inverse transform.
template <class Ntt, unsigned links>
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
    const typename Ntt::template Transform<Direction::forward, Input::residues> forward{};
    const typename Ntt::template Transform<Direction::inverse, Input::residues> inverse{};
    const auto factors = hw::table<Factors>.mine();
    using Plain = Ntt::Plain;
    for_each_group<group, Input::residues, Plain, Plain>(args, [&](Polys<group>& polys) {
      PQ_UNROLL_BY(1)
      for (unsigned link = 0; link < links; ++link) {
        forward(polys);
        PQ_UNROLL
        for (Poly& poly : polys) {
          poly = map(poly, factors,
                     [](int32_t x, uint32_t w) { return Plantard::finish_unsigned(x * w); });
        }
        inverse(polys);
        reduce_all<Ntt>(polys);
      }
    });
  }
};

/// Each value times `links` constants in turn. A lane holds 8 values, which hides each step's
/// latency.
template <class Reduction, unsigned links>
struct ProductChain {
  static constexpr unsigned group = 1;
  static constexpr KernelTraits traits{.default_block = 256};
  using Args = PolyArgs;
  static_assert(Reduction::bound(residue_limit) <= residue_limit);

  struct Factors {
    std::array<typename Reduction::Factor, links> at{};

    constexpr Factors() {
      for (unsigned i = 0; i < links; ++i) {
        at[i] = Reduction::prepare(chain_constant(i));
      }
    }
  };

  static PQ_DEVICE void run(const Args& args) {
    for_each_group<group, Input::residues, Runs<4>, Runs<4>>(args, [](Polys<group>& polys) {
      Poly& values = polys[0];
      PQ_UNROLL_BY(16)
      for (unsigned link = 0; link < links; ++link) {
        const auto w = hw::uniform_table<Factors>.at[link];
        values = map(values, [&](int32_t x) { return times<Reduction>({x}, w).value; });
      }
      values = map(values, [](int32_t x) { return canonical(x); });
    });
  }
};

}  // namespace pqbench::PQ_TARGET::kyber
