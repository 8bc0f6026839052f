// The kinds of arithmetic that a kernel counts with `hw::note`.
#pragma once

#include <cstdint>

namespace pqbench {

enum class Work : uint8_t {
  multiplication,  ///< Modulo q, by one thread.
  addition,        ///< Or subtraction, likewise.
  tile_product,    ///< 4,096 multiply-adds of whole values, before any split, by one warp.
  mma,             ///< One call of a tensor-core primitive, by one warp.
};

}  // namespace pqbench
