// The butterfly NTT modulo 8380417, with Shoup's reduction.
#pragma once

#include "kernels/ntt/q8380417/method.hpp"

namespace pqbench::PQ_TARGET::q8380417 {

struct Butterfly {
  static constexpr Unit unit = Unit::int32;
  using Plain = Runs<1>;
  using Transformed = Runs<4>;
  using Shoup = ShoupOver<Fq>;

  // No layer needs a reduction. Forward, each adds one product; back, each doubles the sums.
  static_assert(q + ntt::layers<Fq> * Shoup::bound(loose_bound) <= loose_bound);
  static_assert(int64_t{q} << ntt::layers<Fq> <= INT32_MAX);

  template <Direction direction, int32_t scale>
  class Transform {
   public:
    PQ_DEVICE Slots operator()(Slots poly, ntt::Exchange& exchange) const {
      butterflies_(poly, exchange, [](Slots& /*poly*/, unsigned /*layers_done*/) {});
      return poly;
    }

   private:
    ntt::Butterflies<Fq, Shoup, direction, scale> butterflies_;
  };
};

}  // namespace pqbench::PQ_TARGET::q8380417
