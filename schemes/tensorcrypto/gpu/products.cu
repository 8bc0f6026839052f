// The standalone products of TensorCrypto, by each method.
#include "kernels/product/dense.hpp"
#include "schemes/common/gpu/polymul.hpp"
#include "schemes/tensorcrypto/params.hpp"

namespace pqbench::PQ_TARGET::tensorcrypto {
namespace {

using namespace pqbench::tensorcrypto;

/// A batch's vectors lie end to end, so they count as one long batch.
dense::SchoolbookArgs as_vectors(const Dense& dense, const Batch& batch) {
  const ProductForm form = dense.form();
  return {batch.count * dense.vectors,
          form,
          {batch[field::matrix].base, form.full_bytes()},
          {batch[field::input].base, form.padded()},
          {batch[field::output].base, form.full_bytes()}};
}

template <size_t index>
void add_dense(Registry& registry) {
  static constexpr Dense dense = dense_products[index];
  registry.add(hw::backend, dense.name, "matmul", {.method = "schoolbook", .precision = "int32"},
               [](const Batch& batch) -> std::vector<Stage> {
                 using K = dense::Schoolbook<divide_up(dense.n, ring::tile_size)>;
                 const auto args = as_vectors(dense, batch);
                 return {method_stage(
                     hw::launch<K>("product", divide_up(args.count, K::group) * warp_size, args))};
               });
  registry.add(
      hw::backend, dense.name, "matmul", tensortru::variant(dense.form()), [](const Batch& batch) {
        constexpr auto passes = tensortru::Passes::full_by_small(dense.form(), Dense::secret_bound);
        const auto args = as_vectors(dense, batch);
        return tensortru::product_stages(batch, passes, args.matrix, args.count, args.vectors,
                                         args.output);
      });
}

template <size_t... cyclic, size_t... dense>
void add_all(Registry& registry, std::index_sequence<cyclic...> /*unused*/,
             std::index_sequence<dense...> /*unused*/) {
  (ring::add_methods<ring::Ring<cyclic_lengths[cyclic], q, Structure::cyclic>>(
       registry, cyclic_name(cyclic_lengths[cyclic])),
   ...);
  (add_dense<dense>(registry), ...);
}

const KernelRegistration registration([](Registry& registry) {
  add_all(registry, std::make_index_sequence<cyclic_lengths.size()>(),
          std::make_index_sequence<dense_products.size()>());
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::tensorcrypto
