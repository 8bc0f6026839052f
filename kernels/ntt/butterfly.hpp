// The NTT by butterflies (FIPS 203, algorithms 9 and 10), on the integer units.
//
// A warp holds a polynomial, 8 coefficients a lane, so three bits of the index b7..b0 lie within a
// lane. The seven layers run as three passes in registers, with an exchange through shared memory
// between passes:
//   outer   the lane holds b7 b6 b0   layers 1 and 2
//   middle  the lane holds b5 b4 b3   layers 3 to 5
//   inner   the lane holds b2 b1 b0   layers 6 and 7
// With most reductions, only products are reduced: the sums have room to grow in 32 bits.
#pragma once

#include <algorithm>
#include <bit>

#include "kernels/field/reductions.hpp"
#include "kernels/ntt/method.hpp"

namespace pqbench::PQ_TARGET::q3329 {
namespace butterfly {

inline constexpr unsigned layers = 7;

/// The twiddles form a binary tree, with node n at zeta^BitRev7(n). A pass uses a subtree.
struct Pass {
  unsigned layers;
  unsigned first_twiddle;  ///< Where the subtree starts in a lane's list.
  unsigned roots;          ///< How many subtrees the warp works on, which is also the first's node.

  constexpr unsigned twiddles() const { return (1U << layers) - 1; }
};

inline constexpr Pass outer{.layers = 2, .first_twiddle = 0, .roots = 1};
inline constexpr Pass middle{.layers = 3, .first_twiddle = 3, .roots = 4};
inline constexpr Pass inner{.layers = 2, .first_twiddle = 10, .roots = 32};
inline constexpr unsigned lane_twiddles = 13;

/// The inverse's last layer also divides by 128.
inline constexpr int32_t inverse_scale = Fq::inverse(degree / 2);

template <class Reduction>
inline constexpr size_t factor_words = std::tuple_size_v<typename Reduction::Factor>;

template <class Reduction, Direction direction>
struct Twiddles : hw::PerLane<lane_twiddles * factor_words<Reduction>> {
  constexpr Twiddles() {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      for (const Pass& pass : {outer, middle, inner}) {
        const unsigned root = pass.roots + lane * pass.roots / warp_size;
        for (unsigned local = 1; local <= pass.twiddles(); ++local) {
          const unsigned width = std::bit_floor(local);
          const auto factor = Reduction::prepare(twiddle(root * width + local - width));
          for (unsigned i = 0; i < factor.size(); ++i) {
            this->set(lane, (pass.first_twiddle + local - 1) * factor.size() + i, factor[i]);
          }
        }
      }
    }
  }

  static constexpr int32_t twiddle(unsigned node) {
    const int exponent = bit_reverse(node, layers);
    if (direction == Direction::forward) {
      return Fq::zeta(exponent);
    }
    return Fq::zeta(-exponent) * (node == 1 ? inverse_scale : 1);
  }
};

/// Bit i is set if every value must be reduced fully after i layers, to keep the products' inputs
/// and the output in range. Only the K-REDs leave products large enough for that.
template <class Reduction>
constexpr unsigned full_reductions(Direction direction) {
  const auto after = [direction](unsigned layer, int64_t bound) -> int64_t {
    const int64_t input = direction == Direction::forward ? bound : 2 * bound;
    if (input > Reduction::max_input) {
      return INT32_MAX;
    }
    const int64_t product = Reduction::bound(static_cast<int32_t>(input));
    return direction == Direction::forward ? bound + product
           : layer + 1 == layers           ? product
                                           : std::max(input, product);
  };
  unsigned places = 0;
  int64_t bound = residue_limit;
  for (unsigned layer = 0; layer < layers; ++layer) {
    if (after(layer, bound) > canonical_bound) {
      places |= 1U << layer;
      bound = q;
    }
    bound = after(layer, bound);
  }
  return places | (places != 0 || bound > loose_bound ? 1U << layers : 0);
}

/// A polynomial in shared memory. Four spare words after each 32 keep every exchange free of bank
/// conflicts.
class alignas(16) Exchange {
 public:
  template <unsigned from_roots, unsigned to_roots>
  PQ_DEVICE void regroup(Slots& poly) {
    visit<from_roots>(poly, [](auto& shared, auto& held) { shared = held; });
    hw::sync_warp();
    visit<to_roots>(poly, [](auto& shared, auto& held) { held = shared; });
  }

 private:
  template <unsigned roots, class Move>
  PQ_DEVICE void visit(Slots& poly, Move move) {
    constexpr unsigned run = roots == outer.roots ? 2 : roots == middle.roots ? 1 : 4;
    const unsigned lane = hw::lane();
    const unsigned start = roots == outer.roots    ? 2 * lane
                           : roots == middle.roots ? lane / 8 * 64 + lane % 8
                                                   : 8 * lane;
    constexpr unsigned step = roots == outer.roots ? 64 : roots == middle.roots ? 8 : 4;
    PQ_UNROLL
    for (unsigned i = 0; i < lane_coefficients / run; ++i) {
      hw::Words<run> held;
      PQ_UNROLL
      for (unsigned j = 0; j < run; ++j) {
        held.word[j] = poly[run * i + j];
      }
      move(*reinterpret_cast<hw::Words<run>*>(&words_[padded(start) + padded(step * i)]), held);
      PQ_UNROLL
      for (unsigned j = 0; j < run; ++j) {
        poly[run * i + j] = static_cast<int32_t>(held.word[j]);
      }
    }
  }

  static constexpr unsigned padded(unsigned index) { return index + index / 32 * 4; }

  std::array<uint32_t, degree + degree / 8> words_;
};

}  // namespace butterfly

template <ReductionMethod Reduction>
struct Butterfly : NttDefaults {
  static constexpr Unit unit = Unit::int32;
  static constexpr size_t shared_bytes = sizeof(butterfly::Exchange);
  static constexpr unsigned max_block = butterfly::factor_words<Reduction> == 1 ? 1024 : 512;
  static constexpr unsigned max_transform_block = 1024;
  static constexpr bool reduces_fully =
      butterfly::full_reductions<Reduction>(Direction::forward) != 0 &&
      butterfly::full_reductions<Reduction>(Direction::inverse) != 0;
  using Plain = Runs<1>;
  using Transformed = Runs<4>;

  template <Direction direction, Input /*input*/>
  class Transform {
    static constexpr unsigned reductions = butterfly::full_reductions<Reduction>(direction);
    static_assert((reductions & 1) == 0, "a layer must stay in range from reduced inputs");

   public:
    PQ_DEVICE Transform()
        : twiddles_(hw::table<butterfly::Twiddles<Reduction, direction>>.mine()) {}

    template <size_t count>
    PQ_DEVICE void operator()(SlotArrays<count>& polys) const {
      constexpr bool forward = direction == Direction::forward;
      constexpr butterfly::Pass first = forward ? butterfly::outer : butterfly::inner;
      constexpr butterfly::Pass middle = butterfly::middle;
      constexpr butterfly::Pass last = forward ? butterfly::inner : butterfly::outer;
      auto& exchange = hw::warp_shared<butterfly::Exchange>();
      PQ_UNROLL
      for (Slots& poly : polys) {
        run(poly, first, 0);
        exchange.regroup<first.roots, middle.roots>(poly);
        run(poly, middle, first.layers);
        // No barrier here: each lane overwrites the very words that it read.
        exchange.regroup<middle.roots, last.roots>(poly);
        run(poly, last, first.layers + middle.layers);
        hw::sync_warp();
      }
    }

   private:
    PQ_DEVICE void run(Slots& poly, butterfly::Pass pass, unsigned layers_done) const {
      PQ_UNROLL
      for (unsigned step = 0; step < pass.layers; ++step) {
        const unsigned depth = direction == Direction::forward ? step : pass.layers - 1 - step;
        const unsigned distance = lane_coefficients / 2 >> depth;
        PQ_UNROLL
        for (unsigned i = 0; i < lane_coefficients; ++i) {
          if ((i & distance) == 0) {
            const unsigned twiddle = pass.first_twiddle + (1U << depth) - 1 + i / (2 * distance);
            combine(poly[i], poly[i + distance], twiddle);
          }
        }
        if ((reductions >> (layers_done + step + 1) & 1) != 0) {
          poly = map(poly, [](int32_t x) { return canonical(x); });
        }
      }
    }

    PQ_DEVICE void combine(int32_t& first, int32_t& second, unsigned twiddle) const {
      const auto w = hw::part<butterfly::factor_words<Reduction>>(twiddles_, twiddle);
      const Counted a{first};
      const Counted b{second};
      if constexpr (direction == Direction::forward) {
        const Counted product = times<Reduction>(b, w);
        first = (a + product).value;
        second = (a - product).value;
      } else {
        constexpr auto scale = Reduction::prepare(butterfly::inverse_scale);
        first = (twiddle == 0 ? times<Reduction>(a + b, scale) : a + b).value;
        second = times<Reduction>(a - b, w).value;
      }
    }

    hw::Fragment<butterfly::lane_twiddles * butterfly::factor_words<Reduction>> twiddles_;
  };
};

}  // namespace pqbench::PQ_TARGET::q3329
