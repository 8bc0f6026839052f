// What a method's source file calls to put a product into every operation of Saber.
#pragma once

#include "runtime/launch.hpp"
#include "schemes/saber/gpu/arithmetic.hpp"

namespace pqbench::PQ_TARGET::saber {

template <ProductMethod Method, unsigned l>
void add_set(Registry& registry, const Variant& variant) {
  using Own = Kernels<Method, l>;
  add_pipelines(
      registry, Own::params, variant,
      {hw::launch_by_warp<typename Own::Keygen>, hw::launch_by_warp<typename Own::Encrypt>,
       hw::launch_by_warp<typename Own::Decrypt>,
       hw::launch_by_warp<typename Own::template Standalone<l, q_bits>>,
       hw::launch_by_warp<typename Own::template Standalone<1, p_bits>>});
}

template <ProductMethod Method>
void add_method(Registry& registry, const Variant& variant) {
  add_set<Method, 2>(registry, variant);
  add_set<Method, 3>(registry, variant);
  add_set<Method, 4>(registry, variant);
}

}  // namespace pqbench::PQ_TARGET::saber
