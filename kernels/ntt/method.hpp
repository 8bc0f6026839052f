// What every NTT method has in common.
//
// A method is a type that derives from NttDefaults, and has:
//   Plain, Transformed           the layouts of its two domains
//   Transform<direction, input>  whose constructor loads its tables. Called on an array of
//                                polynomials, it transforms them in place, to loose values. Every
//                                warp of a block makes the same calls.
#pragma once

#include <algorithm>

#include "kernels/field/q3329.hpp"
#include "kernels/poly.hpp"

namespace pqbench::PQ_TARGET::kyber {

struct NttDefaults {
  static constexpr unsigned min_architecture = 75;
  static constexpr unsigned block_multiple = warp_size;
  static constexpr size_t shared_bytes = 0;     ///< For each warp, at the start of shared memory.
  static constexpr bool reduces_fully = false;  ///< Its outputs are in [0, q).

  /// For the bare transforms: the polynomials that a warp takes at a time, to fill its tiles and to
  /// keep loads in flight, and the largest block whose threads have the registers for them.
  static constexpr unsigned group = 2;
  static constexpr unsigned max_block = 1024;
};

/// The traits of a kernel that uses this NTT, and `own_shared` more bytes for each warp.
template <class Ntt>
constexpr KernelTraits ntt_traits(unsigned default_block, unsigned max_block, unsigned passes,
                                  size_t own_shared = 0) {
  KernelTraits traits;
  traits.default_block = std::max(default_block, +Ntt::block_multiple);
  traits.max_block = max_block;
  traits.block_multiple = Ntt::block_multiple;
  traits.min_architecture = Ntt::min_architecture;
  traits.shared_per_warp = Ntt::shared_bytes + own_shared;
  traits.passes = passes;
  return traits;
}

enum class Direction : uint8_t { forward, inverse };

/// What a transform is given: residues, or values that fit a signed byte.
enum class Input : uint8_t { residues, bytes };

template <class Ntt, Direction direction>
using InputLayout = std::conditional_t<direction == Direction::forward, typename Ntt::Plain,
                                       typename Ntt::Transformed>;

template <class Ntt, Direction direction>
using OutputLayout = std::conditional_t<direction == Direction::forward, typename Ntt::Transformed,
                                        typename Ntt::Plain>;

/// A transform's output in [0, q).
template <class Ntt>
PQ_DEVICE Poly reduced(const Poly& poly) {
  if constexpr (Ntt::reduces_fully) {
    return poly;
  } else {
    return map(poly, [](int32_t x) { return canonical(x); });
  }
}

}  // namespace pqbench::PQ_TARGET::kyber
