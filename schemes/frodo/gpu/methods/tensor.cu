// FrodoKEM's products on int8 tensor cores.
#include "kernels/product/matrix_sliced.hpp"
#include "schemes/frodo/gpu/methods.hpp"

namespace pqbench::PQ_TARGET::frodo {
namespace {

template <class ByThread, class Sliced>
Stage by_thread_or_sliced(const char* name, ProductArgs args) {
  Stage stage = in_pieces<ByThread>(name, args);
  stage.kernels.front().mapping = Mapping::thread;
  stage.kernels.push_back({Mapping::sliced, hw::erase_type<Sliced>(),
                           args.count * divide_up(args.n, sliced_sponges) * warp_size});
  return stage;
}

const KernelRegistration registration([](Registry& registry) {
  Products with_shake = products_for<Tensor, ShakeRow>();
  with_shake.generated = by_thread_or_sliced<GeneratedProduct<Tensor, ShakeRow>, SlicedProduct>;
  with_shake.transposed =
      by_thread_or_sliced<TransposedProduct<Tensor, ShakeRow>, SlicedTransposedProduct>;
  add_method<Tensor>(registry, {.method = "tensor", .precision = "int16"}, with_shake);
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::frodo
