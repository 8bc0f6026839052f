// A polynomial of 256 coefficients, held by one warp. A layout says which lane holds which pairs.
#pragma once

#include "kernels/hw/hw.hpp"

namespace pqbench::PQ_TARGET {

inline constexpr unsigned degree = 256;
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

}  // namespace pqbench::PQ_TARGET
