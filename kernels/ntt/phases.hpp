// What the NTTs modulo 3329 that hold a polynomial as a tile take from any_field/phases.hpp.
#pragma once

#include "kernels/ntt/any_field/phases.hpp"
#include "kernels/ntt/tile.hpp"

namespace pqbench::PQ_TARGET::q3329::phases {

using namespace ntt::phases;

struct Method : NttDefaults {
  static constexpr Unit unit = Unit::int8_tensor;
  static constexpr bool reduces_fully = true;
  using Plain = PlainLayout;
  using Transformed = Runs<2>;
};

template <Direction direction>
struct Entries : EntriesOver<Fq, direction> {
  /// The two coefficients of a pair share their second-phase entry. This numbers the four pairs.
  static constexpr unsigned pair_of(unsigned slot) {
    return direction == Direction::forward ? slot / 4 * 2 + slot % 2 : slot % 4;
  }
};

}  // namespace pqbench::PQ_TARGET::q3329::phases
