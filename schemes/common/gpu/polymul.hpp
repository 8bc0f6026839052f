// The three methods of NTRU, LAC and the cyclic shapes, and their `polymul`.
#pragma once

#include "kernels/product/ring_methods.hpp"
#include "runtime/catalogue.hpp"
#include "schemes/common/gpu/tensortru.hpp"

namespace pqbench::PQ_TARGET::ring {

/// TensorTRU's products are stages of their own, so its kernels find them stored.
template <class Method>
Variant variant() {
  using R = Method::Ring;
  if constexpr (is_stored<Method>) {
    return tensortru::variant(R::shape);
  } else if constexpr (std::is_same_v<Method, Tensor<R>>) {
    return {.method = "tensor", .precision = R::shape.residue_bytes() == 1 ? "int8" : "int16"};
  } else {
    return {.method = "schoolbook", .precision = "int32"};
  }
}

template <class Method>
std::vector<Launch> plan_polymul(const Batch& batch) {
  const PolymulArgs args{batch.count, batch[field::matrix], batch[field::input],
                         batch[field::output]};
  std::vector<Launch> launches;
  if constexpr (is_stored<Method>) {
    constexpr auto passes = tensortru::Passes::full_by_small(Method::Ring::shape);
    tensortru::add_product(launches, batch, passes, args.full, args.count, args.small, args.output);
  } else {
    launches.push_back(method_stage(hw::launch_by_warp<Polymul<Method>>("product", args)));
  }
  return launches;
}

/// Registers `polymul` by each method, and calls `Scheme<Method>::add_to` for the other operations.
template <class R, template <class> class... Scheme>
void add_methods(Registry& registry, const std::string& name) {
  const auto add = [&]<class Method>(Method /*method*/) {
    registry.add(hw::backend, name, "polymul", variant<Method>(), plan_polymul<Method>);
    (Scheme<Method>::add_to(registry, variant<Method>()), ...);
  };
  add(Schoolbook<R>());
  add(Tensor<R>());
  add(Stored<R>());
}

}  // namespace pqbench::PQ_TARGET::ring
