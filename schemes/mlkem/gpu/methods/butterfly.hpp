// Registering the butterfly NTT. Each variant has a file of its own, as each is twelve large
// kernels.
#pragma once

#include "kernels/ntt/butterfly.hpp"
#include "schemes/mlkem/gpu/methods.hpp"

namespace pqbench::PQ_TARGET::mlkem {

inline Variant butterfly_variant(const char* reduction, bool is_default = false) {
  Variant variant{.method = "butterfly", .precision = "int16"};
  variant.reduction = reduction;
  variant.is_default = is_default;
  return variant;
}

/// The reduction alone, and the standalone transforms by it.
template <ReductionMethod Reduction>
void add_reduction(Registry& registry, Variant variant) {
  add_standalone<Butterfly<Reduction>>(registry, variant);
  variant.method.reset();
  add_poly_kernel<ProductChain<Reduction, product_chain_links>>(registry, "reduce", variant);
}

}  // namespace pqbench::PQ_TARGET::mlkem
