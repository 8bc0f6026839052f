// What a field decides about the NTT of a polynomial modulo X^256 + 1. The files of this folder
// take the field as a parameter, and serve ML-KEM and ML-DSA alike.
#pragma once

#include <bit>

#include "kernels/field/prime_field.hpp"
#include "kernels/poly.hpp"

namespace pqbench::PQ_TARGET::ntt {

enum class Direction : uint8_t { forward, inverse };

/// 8 with a 512th root of unity. With a 256th, 7 layers leave pairs of coefficients.
template <class Field>
inline constexpr unsigned layers = std::countr_zero(Field::order) - 1;

template <class Field>
constexpr int32_t root(Direction direction, int exponent) {
  return Field::zeta(direction == Direction::forward ? exponent : -exponent);
}

/// What an inverse that multiplies by `scale` must end with, since each layer doubles.
template <class Field>
constexpr int32_t inverse_scale(int64_t scale = 1) {
  return Field::mod(scale * Field::inverse(1 << layers<Field>));
}

}  // namespace pqbench::PQ_TARGET::ntt
