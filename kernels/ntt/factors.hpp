// ConvKyber's factorisation of the NTT (Zhou et al., TCHES 2024, equation 5).
//
// Coefficient 16 * j0 + c is row j0 and column c of a 16 x 16 matrix F; even and odd columns are
// two independent 128-point transforms. The NTT is ((Z0 * F) o Z1) * Z2, where o multiplies entry
// by entry, and its output 16 * i0 + c is again in row i0. The inverse undoes the three in turn.
#pragma once

#include "kernels/ntt/method.hpp"

namespace pqbench::PQ_TARGET::q3329::factors {

constexpr int32_t root(Direction direction, int exponent) {
  return Fq::zeta(direction == Direction::forward ? exponent : -exponent);
}

/// Joins row j0 of the plain matrix and row i0 of the transformed one.
constexpr int32_t z0(Direction direction, unsigned i0, unsigned j0) {
  return root(direction, (2 * bit_reverse(i0, 4) + 1) * 8 * static_cast<int>(j0));
}

/// Scales row i0 and plain column c. The inverse's also divides by 128.
constexpr int32_t z1(Direction direction, unsigned i0, unsigned c) {
  const int32_t scale = direction == Direction::forward ? 1 : Fq::inverse(degree / 2);
  return Fq::mod(int64_t{scale} *
                 root(direction, (2 * bit_reverse(i0, 4) + 1) * static_cast<int>(c / 2)));
}

/// Joins plain column c and a transformed column, if they have the same parity.
constexpr int32_t z2(Direction direction, unsigned transformed, unsigned c) {
  const int exponent = 32 * bit_reverse(transformed / 2, 3) * static_cast<int>(c / 2);
  return transformed % 2 == c % 2 ? root(direction, exponent) : 0;
}

}  // namespace pqbench::PQ_TARGET::q3329::factors
