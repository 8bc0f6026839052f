// The stages of a TensorTRU product, for the schemes that use it.
#pragma once

#include "kernels/hw/target.hpp"
#include "kernels/product/tensortru/passes.hpp"
#include "runtime/planner.hpp"
#include "runtime/variant.hpp"

namespace pqbench::PQ_TARGET::tensortru {

using pqbench::tensortru::Passes;

/// The stages that multiply each of `count` padded arrays by the shared one. All are
/// aligned to 16 bytes.
std::vector<Stage> product_stages(const Batch& batch, const Passes& passes, Items shared,
                                  size_t count, Items each, Items output);

inline Variant variant(const ProductForm& form) {
  return {.method = "tensortru",
          .precision = form.residue_bytes() == 1 ? "int8" : "fp16",
          .needs_shared_key = true};
}

}  // namespace pqbench::PQ_TARGET::tensortru
