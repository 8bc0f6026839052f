// The NTT by butterflies (FIPS 203, algorithms 9 and 10; FIPS 204, 41 and 42), on the integer
// units.
//
// A warp holds a polynomial, 8 coefficients a lane, so three bits of the index b7..b0 lie within a
// lane. The layers run as three passes in registers, with an exchange through shared memory
// between passes:
//   outer   the lane holds b7 b6 b0   layers 1 and 2
//   middle  the lane holds b5 b4 b3   layers 3 to 5
//   inner   the lane holds b2 b1 b0   layers 6 and 7, and 8 if the field has the roots for it
// Only products are reduced: the sums have room to grow in 32 bits.
#pragma once

#include "kernels/field/counted.hpp"
#include "kernels/ntt/any_field/layers.hpp"

namespace pqbench::PQ_TARGET::ntt {

/// The twiddles form a binary tree, with node n at zeta^BitRev(n). A pass uses a subtree.
struct Pass {
  unsigned layers;
  unsigned first_twiddle;  ///< Where the subtree starts in a lane's list.
  unsigned roots;          ///< How many subtrees the warp works on, which is also the first's node.

  [[nodiscard]] constexpr unsigned twiddles() const { return (1U << layers) - 1; }
};

inline constexpr Pass outer_pass{.layers = 2, .first_twiddle = 0, .roots = 1};
inline constexpr Pass middle_pass{.layers = 3, .first_twiddle = 3, .roots = 4};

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
    constexpr unsigned run = roots == outer_pass.roots ? 2 : roots == middle_pass.roots ? 1 : 4;
    const unsigned lane = hw::lane();
    const unsigned start = roots == outer_pass.roots    ? 2 * lane
                           : roots == middle_pass.roots ? lane / 8 * 64 + lane % 8
                                                        : 8 * lane;
    constexpr unsigned step = roots == outer_pass.roots ? 64 : roots == middle_pass.roots ? 8 : 4;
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

/// From the layout Runs<1> to Runs<4>, or back. The inverse also multiplies by `scale`.
template <class Field, class Reduction, Direction direction, int32_t scale = 1>
class Butterflies {
  static constexpr bool is_forward = direction == Direction::forward;
  static constexpr Pass inner_pass{.layers = layers<Field> - 5, .first_twiddle = 10, .roots = 32};
  static constexpr size_t factor_words = std::tuple_size_v<typename Reduction::Factor>;
  static constexpr size_t lane_words =
      (inner_pass.first_twiddle + inner_pass.twiddles()) * factor_words;
  static constexpr int32_t last_scale = inverse_scale<Field>(scale);

 public:
  struct Twiddles : hw::PerLane<lane_words> {
    constexpr Twiddles() {
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        for (const Pass& pass : {outer_pass, middle_pass, inner_pass}) {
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

    static constexpr int64_t twiddle(unsigned node) {
      return int64_t{root<Field>(direction, bit_reverse(node, layers<Field>))} *
             (!is_forward && node == 1 ? last_scale : 1);
    }
  };

  PQ_DEVICE Butterflies() : twiddles_(hw::table<Twiddles>.mine()) {}

  /// Calls `after_layer(poly, layers_done)`, which may reduce it.
  template <class AfterLayer>
  PQ_DEVICE void operator()(Slots& poly, Exchange& exchange, AfterLayer after_layer) const {
    constexpr Pass first = is_forward ? outer_pass : inner_pass;
    constexpr Pass middle = middle_pass;
    constexpr Pass last = is_forward ? inner_pass : outer_pass;
    run(poly, first, 0, after_layer);
    exchange.regroup<first.roots, middle.roots>(poly);
    run(poly, middle, first.layers, after_layer);
    // No barrier here: each lane overwrites the very words that it read.
    exchange.regroup<middle.roots, last.roots>(poly);
    run(poly, last, first.layers + middle.layers, after_layer);
    hw::sync_warp();
  }

 private:
  template <class AfterLayer>
  PQ_DEVICE void run(Slots& poly, Pass pass, unsigned layers_done, AfterLayer after_layer) const {
    PQ_UNROLL
    for (unsigned step = 0; step < pass.layers; ++step) {
      const unsigned depth = is_forward ? step : pass.layers - 1 - step;
      const unsigned distance = lane_coefficients / 2 >> depth;
      PQ_UNROLL
      for (unsigned i = 0; i < lane_coefficients; ++i) {
        if ((i & distance) == 0) {
          const unsigned twiddle = pass.first_twiddle + (1U << depth) - 1 + i / (2 * distance);
          combine(poly[i], poly[i + distance], twiddle);
        }
      }
      after_layer(poly, layers_done + step + 1);
    }
  }

  PQ_DEVICE void combine(int32_t& first, int32_t& second, unsigned twiddle) const {
    const auto w = hw::part<factor_words>(twiddles_, twiddle);
    const Counted a{first};
    const Counted b{second};
    if constexpr (is_forward) {
      const Counted product = times<Reduction>(b, w);
      first = (a + product).value;
      second = (a - product).value;
    } else {
      constexpr auto factor = Reduction::prepare(last_scale);
      first = (twiddle == 0 ? times<Reduction>(a + b, factor) : a + b).value;
      second = times<Reduction>(a - b, w).value;
    }
  }

  hw::Fragment<lane_words> twiddles_;
};

}  // namespace pqbench::PQ_TARGET::ntt
