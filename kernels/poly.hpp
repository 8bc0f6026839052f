// A polynomial of 256 coefficients, held by one warp. Its type says which domain it is in, and
// which lane holds which pairs, so two that differ in either cannot be mixed.
#pragma once

#include <concepts>

#include "kernels/hw/hw.hpp"

namespace pqbench::PQ_TARGET {

inline constexpr unsigned degree = 256;
inline constexpr unsigned lane_coefficients = degree / warp_size;
inline constexpr unsigned lane_pairs = lane_coefficients / 2;

/// One lane's registers, with no meaning attached. A method works on these, between its typed input
/// and its typed output.
using Slots = std::array<int32_t, lane_coefficients>;

template <size_t count>
using SlotArrays = std::array<Slots, count>;

/// Slots 2r and 2r + 1 of this lane are the two coefficients of pair `pair(r)`. A lane's pairs come
/// in runs of `run` consecutive ones.
template <class L>
concept PolyLayout = requires(unsigned r) {
  { L::run } -> std::convertible_to<unsigned>;
  { L::pair(r) } -> std::convertible_to<unsigned>;
};

/// A layout that deals `run` consecutive pairs to each lane in turn.
template <unsigned run_pairs>
struct Runs {
  static constexpr unsigned run = run_pairs;

  static constexpr unsigned pair_of(unsigned lane, unsigned r) {
    return r / run * run * warp_size + lane * run + r % run;
  }

  static PQ_DEVICE unsigned pair(unsigned r) { return pair_of(hw::lane(), r); }
};

enum class Domain : uint8_t { plain, ntt };

template <Domain domain, PolyLayout L>
struct Polynomial {
  using Layout = L;

  Slots slots;
};

template <class Layout>
using PlainPoly = Polynomial<Domain::plain, Layout>;

template <class Layout>
using NttPoly = Polynomial<Domain::ntt, Layout>;

template <class T, size_t count, class Function>
PQ_DEVICE std::array<T, count> map(std::array<T, count> values, Function function) {
  PQ_UNROLL
  for (auto& value : values) {
    value = function(value);
  }
  return values;
}

template <class T, class U, size_t count, class Function>
PQ_DEVICE std::array<T, count> map(std::array<T, count> a, const std::array<U, count>& b,
                                   Function function) {
  PQ_UNROLL
  for (unsigned i = 0; i < count; ++i) {
    a[i] = function(a[i], b[i]);
  }
  return a;
}

template <Domain domain, class Layout, class Function>
PQ_DEVICE Polynomial<domain, Layout> map(const Polynomial<domain, Layout>& poly,
                                         Function function) {
  return {map(poly.slots, function)};
}

template <Domain domain, class Layout, class Function>
PQ_DEVICE Polynomial<domain, Layout> map(const Polynomial<domain, Layout>& a,
                                         const Polynomial<domain, Layout>& b, Function function) {
  return {map(a.slots, b.slots, function)};
}

/// {make(0), ..., make(count - 1)}.
template <size_t count, class Make>
PQ_DEVICE auto make_polys(Make make) {
  std::array<decltype(make(0U)), count> polys;
  PQ_UNROLL
  for (unsigned i = 0; i < count; ++i) {
    polys[i] = make(i);
  }
  return polys;
}

/// `hw::assert_range` for each slot.
PQ_DEVICE void assert_slots(const Slots& slots, int32_t least, int32_t most, const char* what) {
  PQ_UNROLL
  for (const int32_t value : slots) {
    hw::assert_range(value, least, most, what);
  }
}

}  // namespace pqbench::PQ_TARGET
