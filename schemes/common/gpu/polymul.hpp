// The three methods of NTRU, LAC and TensorCrypto's cyclic products, and their `polymul`.
#pragma once

#include "kernels/product/tensortru/fused.hpp"
#include "runtime/catalogue.hpp"
#include "runtime/launch.hpp"
#include "schemes/common/gpu/tensortru.hpp"
#include "schemes/fields.hpp"

namespace pqbench::PQ_TARGET::ring {

template <class Method>
inline constexpr bool is_tensortru =
    std::is_same_v<Method, tensortru::Fused<typename Method::Ring>>;

template <class Method>
Variant variant() {
  using R = Method::Ring;
  if constexpr (is_tensortru<Method>) {
    return tensortru::variant(R::form);
  } else if constexpr (std::is_same_v<Method, Tensor<R>>) {
    return {.method = "tensor", .precision = R::form.residue_bytes() == 1 ? "int8" : "int16"};
  } else {
    return {.method = "schoolbook", .precision = "int32"};
  }
}

template <class Method>
std::vector<Stage> polymul_stages(const Batch& batch) {
  const PolymulArgs args{batch.count, batch[field::matrix], batch[field::input],
                         batch[field::output]};
  if constexpr (is_tensortru<Method>) {
    constexpr tensortru::Passes passes(Method::Ring::form, Operands::full_by_small);
    return tensortru::product_stages(passes, args.full, args.count, args.small, args.output);
  } else {
    Stage stage = method_stage(hw::launch_by_warp<Polymul<Method>>("product", args));
    if constexpr (std::is_same_v<Method, Schoolbook<typename Method::Ring>>) {
      using Fine = PolymulByBlock<typename Method::Ring>;
      const size_t threads = args.count * Fine::traits.default_block;
      stage.kernels.push_back({Mapping::fine, hw::erase_type<Fine>(), threads, threads});
    }
    return {stage};
  }
}

/// Registers `polymul` by each method, and calls `Scheme<Method>::add_to` for the other operations.
template <class R, template <class> class... Scheme>
void add_methods(Registry& registry, const std::string& name) {
  const auto add = [&]<class Method>(Method /*method*/) {
    registry.add(hw::backend, name, "polymul", variant<Method>(), polymul_stages<Method>);
    (Scheme<Method>::add_to(registry, variant<Method>()), ...);
  };
  add(Schoolbook<R>());
  add(Tensor<R>());
  add(tensortru::Fused<R>());
}

}  // namespace pqbench::PQ_TARGET::ring
