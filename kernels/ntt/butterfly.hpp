// The butterfly NTT modulo 3329, by any of its reductions.
#pragma once

#include <algorithm>

#include "kernels/field/reductions.hpp"
#include "kernels/ntt/any_field/butterflies.hpp"
#include "kernels/ntt/method.hpp"

namespace pqbench::PQ_TARGET::q3329 {
namespace butterfly {

inline constexpr unsigned layers = ntt::layers<Fq>;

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

}  // namespace butterfly

template <ReductionMethod Reduction>
struct Butterfly : NttDefaults {
  static constexpr Unit unit = Unit::int32;
  static constexpr size_t shared_bytes = sizeof(ntt::Exchange);
  static constexpr unsigned max_block =
      std::tuple_size_v<typename Reduction::Factor> == 1 ? 1024 : 512;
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
    template <size_t count>
    PQ_DEVICE void operator()(SlotArrays<count>& polys) const {
      auto& exchange = hw::warp_shared<ntt::Exchange>();
      PQ_UNROLL
      for (Slots& poly : polys) {
        butterflies_(poly, exchange, [](Slots& slots, unsigned layers_done) {
          if ((reductions >> layers_done & 1) != 0) {
            slots = map(slots, [](int32_t x) { return canonical(x); });
          }
        });
      }
    }

   private:
    ntt::Butterflies<Fq, Reduction, direction> butterflies_;
  };
};

}  // namespace pqbench::PQ_TARGET::q3329
