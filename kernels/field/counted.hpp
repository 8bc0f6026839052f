// The counting type. The GPU sees a plain 32-bit integer; the host's copy of a kernel also counts
// each operation on it (kernels/hw/emulated/emulator.hpp).
#pragma once

#include "kernels/hw/hw.hpp"

namespace pqbench::PQ_TARGET {

/// A value that stands for a residue, not reduced. It wraps, so only a final result must fit.
struct Counted {
  int32_t value;

  friend PQ_DEVICE Counted operator+(Counted a, Counted b) {
    return result(Work::addition, a.bits() + b.bits());
  }

  friend PQ_DEVICE Counted operator-(Counted a, Counted b) {
    return result(Work::addition, a.bits() - b.bits());
  }

  friend PQ_DEVICE Counted operator*(Counted a, Counted b) {
    return result(Work::multiplication, a.bits() * b.bits());
  }

  [[nodiscard]] PQ_DEVICE uint32_t bits() const { return static_cast<uint32_t>(value); }

  static PQ_DEVICE Counted result(Work work, uint32_t bits) {
    hw::note(work);
    return {static_cast<int32_t>(bits)};
  }
};

/// By a constant, with a reduction as reductions.hpp describes one.
template <class Reduction>
PQ_DEVICE Counted times(Counted x, typename Reduction::Factor w) {
  hw::assert_range(x.value, -Reduction::max_input, Reduction::max_input,
                   "the input of a reduction");
  return Counted::result(Work::multiplication, Reduction::multiply(x.value, w));
}

}  // namespace pqbench::PQ_TARGET
