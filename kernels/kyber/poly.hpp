// A polynomial held by one warp, and what every NTT method has in common.
//
// A method is a type that derives from NttDefaults, and has:
//   Plain, Transformed           the layouts of its two domains
//   Transform<direction, input>  whose constructor loads its tables. Called on an array of
//                                polynomials, it transforms them in place, to loose values. Every
//                                warp of a block makes the same calls.
#pragma once

#include <algorithm>

#include "kernels/kyber/field.hpp"

namespace pqbench::PQ_TARGET::kyber {

inline constexpr unsigned lane_coefficients = degree / warp_size;
inline constexpr unsigned lane_pairs = lane_coefficients / 2;

/// One lane's share: slots 2r and 2r + 1 are the two coefficients of pair Layout::pair(r).
using Poly = std::array<int32_t, lane_coefficients>;

template <size_t count>
using Polys = std::array<Poly, count>;

/// A layout that deals `run` consecutive pairs to each lane in turn.
template <unsigned run_pairs>
struct Runs {
  static constexpr unsigned run = run_pairs;

  static constexpr unsigned pair_of(unsigned lane, unsigned r) {
    return r / run * run * warp_size + lane * run + r % run;
  }

  static PQ_DEVICE unsigned pair(unsigned r) { return pair_of(hw::lane(), r); }
};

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

/// A kernel's traits, with what its NTT needs added.
template <class Ntt>
constexpr KernelTraits ntt_traits(KernelTraits traits) {
  traits.default_block = std::max(traits.default_block, +Ntt::block_multiple);
  traits.block_multiple = Ntt::block_multiple;
  traits.min_architecture = Ntt::min_architecture;
  traits.shared_per_warp += Ntt::shared_bytes;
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

template <class Values, class Function>
PQ_DEVICE Values map(Values values, Function function) {
  PQ_UNROLL
  for (auto& value : values) {
    value = function(value);
  }
  return values;
}

template <class Values, class Others, class Function>
PQ_DEVICE Values map(Values a, const Others& b, Function function) {
  PQ_UNROLL
  for (unsigned i = 0; i < a.size(); ++i) {
    a[i] = function(a[i], b[i]);
  }
  return a;
}

template <size_t count, class Make>
PQ_DEVICE Polys<count> make_polys(Make make) {
  Polys<count> polys;
  PQ_UNROLL
  for (unsigned i = 0; i < count; ++i) {
    polys[i] = make(i);
  }
  return polys;
}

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
