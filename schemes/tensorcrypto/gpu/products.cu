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
          {batch[field::matrix].base, form.full_bytes()},
          {batch[field::input].base, form.padded()},
          {batch[field::output].base, form.full_bytes()}};
}

template <unsigned n>
Stage schoolbook_stage(const dense::SchoolbookArgs& args) {
  using Coarse = dense::Schoolbook<n, q, 8, 8>;
  using Fine = dense::Schoolbook<n, q, 2, 16>;
  const size_t fine_threads = Fine::warps(args.count) * warp_size;
  Stage stage = method_stage(hw::launch<Coarse>("product", 0, args));
  stage.kernels = {
      {Mapping::coarse, hw::erase_type<Coarse>(), Coarse::warps(args.count) * warp_size},
      {Mapping::fine, hw::erase_type<Fine>(), fine_threads, fine_threads}};
  return stage;
}

template <size_t index>
void add_dense(Registry& registry) {
  static constexpr Dense dense = dense_products[index];
  registry.add(hw::backend, dense.name, "matmul", {.method = "schoolbook", .precision = "int32"},
               [](const Batch& batch) {
                 return std::vector{schoolbook_stage<dense.n>(as_vectors(dense, batch))};
               });
  registry.add(hw::backend, dense.name, "matmul", tensortru::variant(dense.form()),
               [](const Batch& batch) {
                 constexpr tensortru::Passes passes(dense.form(), Operands::full_by_small,
                                                    Dense::secret_bound);
                 const auto args = as_vectors(dense, batch);
                 return tensortru::product_stages(passes, args.matrix, args.count, args.vectors,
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
