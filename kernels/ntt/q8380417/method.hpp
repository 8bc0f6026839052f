// The NTT modulo 8380417: what a method must have, the typed transforms, and products between them.
#pragma once

#include "kernels/field/q8380417.hpp"
#include "kernels/ntt/any_field/butterflies.hpp"

namespace pqbench::PQ_TARGET::q8380417 {

using ntt::Direction;

/// `Plain` and `Transformed` are the layouts of the method's two domains. The constructor of
/// `Transform` loads its tables. It takes |x| < q to loose values, and may use the warp's exchange.
/// An inverse also multiplies by its scale.
template <class M>
concept NttMethod =
    PolyLayout<typename M::Plain> && PolyLayout<typename M::Transformed> &&
    requires(Slots poly, ntt::Exchange& exchange,
             const typename M::template Transform<Direction::inverse, 1>& transform) {
      { M::unit } -> std::convertible_to<Unit>;
      { transform(poly, exchange) } -> std::same_as<Slots>;
    };

template <NttMethod Ntt, Direction direction, int32_t scale = 1>
class Transformer {
  static constexpr bool is_forward = direction == Direction::forward;
  using Plain = PlainPoly<typename Ntt::Plain>;
  using Transformed = NttPoly<typename Ntt::Transformed>;

 public:
  using From = std::conditional_t<is_forward, Plain, Transformed>;
  using To = std::conditional_t<is_forward, Transformed, Plain>;

  PQ_DEVICE explicit Transformer(ntt::Exchange& exchange) : exchange_(exchange) {}

  PQ_DEVICE To operator()(const From& poly) const {
    assert_slots(poly.slots, 1 - q, q - 1, "an NTT's input");
    const Slots slots = transform_(poly.slots, exchange_);
    assert_slots(slots, -loose_bound, loose_bound, "an NTT's output");
    return {slots};
  }

 private:
  ntt::Exchange& exchange_;
  typename Ntt::template Transform<direction, scale> transform_{};
};

template <NttMethod Ntt>
using Forward = Transformer<Ntt, Direction::forward>;

/// For what `ProductSum::reduced` gives.
template <NttMethod Ntt>
using InverseOfProducts = Transformer<Ntt, Direction::inverse, montgomery_scale>;

/// Entrywise products, summed in 64 bits. It has room for 8 of a residue and a loose value, and one
/// of two loose values.
template <class Poly>
class ProductSum {
  static_assert((int64_t{8} * q + loose_bound) * loose_bound <= product_sum_bound);

 public:
  PQ_DEVICE ProductSum& add(const Poly& a, const Poly& b) {
    PQ_UNROLL
    for (unsigned i = 0; i < lane_coefficients; ++i) {
      sums_[i] += int64_t{a.slots[i]} * b.slots[i];
    }
    return *this;
  }

  /// Divided by `montgomery_scale`.
  [[nodiscard]] PQ_DEVICE Poly reduced() const {
    Poly poly;
    PQ_UNROLL
    for (unsigned i = 0; i < lane_coefficients; ++i) {
      poly.slots[i] = montgomery(sums_[i]);
    }
    return poly;
  }

 private:
  std::array<int64_t, lane_coefficients> sums_{};
};

}  // namespace pqbench::PQ_TARGET::q8380417
