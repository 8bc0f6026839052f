// ConvKyber's factorisation of the NTT (Zhou et al., TCHES 2024, equation 5).
//
// Coefficient 16 * j0 + c is row j0 and column c of a 16 x 16 matrix F. The NTT is
// ((Z0 * F) o Z1) * Z2, where o multiplies entry by entry, and its output 16 * i0 + c is again in
// row i0. The inverse undoes the three in turn.
#pragma once

#include "kernels/ntt/any_field/layers.hpp"

namespace pqbench::PQ_TARGET::ntt {

template <class Field>
struct Factors {
  /// With 7 layers, even and odd columns are two independent transforms.
  static constexpr unsigned transforms = degree >> layers<Field>;

  /// Joins row j0 of the plain matrix and row i0 of the transformed one.
  static constexpr int32_t z0(Direction direction, unsigned i0, unsigned j0) {
    return of_row(direction, i0, 16 * j0);
  }

  /// Scales row i0 and plain column c. The inverse's also divides by the transform's length.
  static constexpr int32_t z1(Direction direction, unsigned i0, unsigned c) {
    const int64_t scale = direction == Direction::forward ? 1 : inverse_scale<Field>();
    return Field::mod(scale * of_row(direction, i0, c));
  }

  /// Joins plain column c and a transformed column, if they are of the same transform.
  static constexpr int32_t z2(Direction direction, unsigned transformed, unsigned c) {
    const int exponent = 32 * bit_reverse(transformed / transforms, layers<Field> - 4) *
                         static_cast<int>(c / transforms);
    return transformed % transforms == c % transforms ? root<Field>(direction, exponent) : 0;
  }

 private:
  static constexpr int32_t of_row(Direction direction, unsigned i0, unsigned coefficient) {
    return root<Field>(direction,
                       (2 * bit_reverse(i0, 4) + 1) * static_cast<int>(coefficient / transforms));
  }
};

}  // namespace pqbench::PQ_TARGET::ntt
