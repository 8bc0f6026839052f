// The stages of a standalone TensorTRU product.
#pragma once

#include "kernels/hw/target.hpp"
#include "kernels/product/tensortru/passes.hpp"
#include "runtime/stage.hpp"
#include "runtime/variant.hpp"

namespace pqbench::PQ_TARGET::tensortru {

using pqbench::tensortru::Passes;

/// The stages that multiply each of `count` small arrays by the shared full one. All are padded,
/// and aligned to 16 bytes.
std::vector<Stage> product_stages(const Passes& passes, Items shared, size_t count, Items each,
                                  Items output);

inline Variant variant(const ProductForm& form) {
  return {.method = "tensortru",
          .precision = form.residue_bytes() == 1 ? "int8" : "fp16",
          .needs_shared_key = true};
}

}  // namespace pqbench::PQ_TARGET::tensortru
