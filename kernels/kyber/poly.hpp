// A polynomial held by one warp, and what every NTT method has in common.
//
// A method is a type with:
//   min_architecture, block_multiple, reduces_fully
//   Plain, Transformed      the layouts of its two domains
//   Shared                  what it needs of shared memory for each warp
//   Transform<direction, input>
//       Built from a Shared&, which loads its tables. Called on an array of polynomials, it
//       transforms them in place to loose values, or to [0, q) if `reduces_fully`. Every warp of a
//       block makes the same calls.
#pragma once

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

  static PQ_DEVICE unsigned pair(unsigned r) {
    return r / run * run * warp_size + hw::lane() * run + r % run;
  }
};

enum class Direction : uint8_t { forward, inverse };

/// What a transform is given: residues, or values that fit a signed byte.
enum class Input : uint8_t { residues, bytes };

template <class Ntt, Direction direction>
using InputLayout = std::conditional_t<direction == Direction::forward, typename Ntt::Plain,
                                       typename Ntt::Transformed>;

template <class Ntt, Direction direction>
using OutputLayout = std::conditional_t<direction == Direction::forward, typename Ntt::Transformed,
                                        typename Ntt::Plain>;

template <class Function>
PQ_DEVICE Poly map(Poly poly, Function function) {
  PQ_UNROLL
  for (unsigned i = 0; i < lane_coefficients; ++i) {
    poly[i] = function(poly[i]);
  }
  return poly;
}

template <class Function>
PQ_DEVICE Poly map(Poly a, const Poly& b, Function function) {
  PQ_UNROLL
  for (unsigned i = 0; i < lane_coefficients; ++i) {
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
