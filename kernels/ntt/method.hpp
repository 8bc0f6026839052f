// What an NTT method must have, and the typed transform that is built on one.
#pragma once

#include <algorithm>

#include "kernels/field/q3329.hpp"
#include "kernels/ntt/any_field/layers.hpp"

namespace pqbench::PQ_TARGET::q3329 {

using ntt::Direction;

/// What a transform is given: residues, or values that fit a signed byte.
enum class Input : uint8_t { residues, bytes };

struct NttDefaults {
  static constexpr Unit unit = Unit::unknown;
  static constexpr unsigned min_architecture = 75;
  static constexpr unsigned block_multiple = warp_size;
  static constexpr size_t shared_bytes = 0;     ///< For each warp, at the start of shared memory.
  static constexpr bool reduces_fully = false;  ///< Its outputs are in [0, q).

  /// For the standalone transforms: the polynomials that a warp takes at a time, to fill its tiles
  /// and to keep loads in flight, and the largest block whose threads have the registers for them.
  static constexpr unsigned group = 2;
  static constexpr unsigned max_block = 1024;
  /// A lone transform needs fewer registers than a chain. A larger bound here holds it to them.
  static constexpr unsigned max_transform_block = 0;
};

/// `Plain` and `Transformed` are the layouts of the method's two domains. The constructor of
/// `Transform` loads its tables. Called on an array of polynomials, it transforms them in place, to
/// loose values. Every warp of a block makes the same calls.
template <class M>
concept NttMethod =
    std::derived_from<M, NttDefaults> && PolyLayout<typename M::Plain> &&
    PolyLayout<typename M::Transformed> &&
    requires(SlotArrays<1>& polys,
             const typename M::template Transform<Direction::forward, Input::residues>& forward,
             const typename M::template Transform<Direction::inverse, Input::residues>& inverse) {
      forward(polys);
      inverse(polys);
    };

/// The traits of a kernel that uses this NTT, and `own_shared` more bytes for each warp.
template <NttMethod Ntt>
constexpr KernelTraits ntt_traits(unsigned default_block, unsigned max_block, unsigned passes,
                                  size_t own_shared = 0) {
  KernelTraits traits;
  traits.default_block = std::max(default_block, +Ntt::block_multiple);
  traits.max_block = max_block;
  traits.block_multiple = Ntt::block_multiple;
  traits.min_architecture = Ntt::min_architecture;
  traits.shared_per_warp = Ntt::shared_bytes + own_shared;
  traits.passes = passes;
  traits.unit = Ntt::unit;
  return traits;
}

/// One of a method's transforms, from one domain and layout to the other.
template <NttMethod Ntt, Direction direction, Input input>
class Transformer {
  static constexpr bool is_forward = direction == Direction::forward;
  using Plain = PlainPoly<typename Ntt::Plain>;
  using Transformed = NttPoly<typename Ntt::Transformed>;

 public:
  using From = std::conditional_t<is_forward, Plain, Transformed>;
  using To = std::conditional_t<is_forward, Transformed, Plain>;

  template <size_t count>
  PQ_DEVICE std::array<To, count> operator()(const std::array<From, count>& polys) const {
    auto slots = make_polys<count>([&](unsigned i) {
      assert_slots(polys[i].slots, input == Input::bytes ? INT8_MIN : 0,
                   input == Input::bytes ? INT8_MAX : residue_limit - 1, "an NTT's input");
      return polys[i].slots;
    });
    transform_(slots);
    return make_polys<count>([&](unsigned i) {
      assert_slots(slots[i], Ntt::reduces_fully ? 0 : -loose_bound,
                   Ntt::reduces_fully ? q - 1 : loose_bound, "an NTT's output");
      return To{slots[i]};
    });
  }

 private:
  typename Ntt::template Transform<direction, input> transform_{};
};

/// A transform's output in [0, q).
template <NttMethod Ntt, class Poly>
PQ_DEVICE Poly reduced(const Poly& poly) {
  if constexpr (Ntt::reduces_fully) {
    return poly;
  } else {
    return map(poly, [](int32_t x) { return canonical(x); });
  }
}

}  // namespace pqbench::PQ_TARGET::q3329
