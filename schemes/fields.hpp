// The names of buffers. Planners, oracles and vector files all go by them.
#pragma once

namespace pqbench::field {

/// Every KEM gives its buffers these names, so that vector files can fill them.
inline constexpr const char* keygen_coins = "keygen_coins";
inline constexpr const char* encaps_coins = "encaps_coins";
inline constexpr const char* pk = "pk";
inline constexpr const char* sk = "sk";
inline constexpr const char* ct = "ct";
inline constexpr const char* ss = "ss";
/// One byte each: 0 if the key is accepted, 1 if it is refused.
inline constexpr const char* pk_status = "pk_status";
inline constexpr const char* sk_status = "sk_status";
/// The standalone kernels' buffers. A product's full-size operand is the matrix.
inline constexpr const char* input = "input";
inline constexpr const char* matrix = "matrix";
inline constexpr const char* output = "output";

}  // namespace pqbench::field
