// The bare shapes' products, by each method.
#include "kernels/product/dense.hpp"
#include "schemes/common/gpu/polymul.hpp"
#include "schemes/tensorcrypto/params.hpp"

namespace pqbench::PQ_TARGET::shapes {
namespace {

using namespace pqbench::shapes;

/// A batch's vectors lie end to end, so they count as one long batch.
dense::SchoolbookArgs as_vectors(const Dense& dense, const Batch& batch) {
  const ProductShape shape = dense.shape();
  return {batch.count * dense.vectors,
          shape,
          {batch[field::matrix].base, shape.full_bytes()},
          {batch[field::input].base, shape.padded()},
          {batch[field::output].base, shape.full_bytes()}};
}

template <size_t index>
void add_dense(Registry& registry) {
  static constexpr Dense dense = dense_shapes[index];
  registry.add(hw::backend, dense.name, "matmul", {.method = "schoolbook", .precision = "int32"},
               [](const Batch& batch) -> std::vector<Launch> {
                 using K = dense::Schoolbook<divide_up(dense.n, ring::tile_size)>;
                 const auto args = as_vectors(dense, batch);
                 return {method_stage(
                     hw::launch<K>("product", divide_up(args.count, K::group) * warp_size, args))};
               });
  registry.add(hw::backend, dense.name, "matmul", tensortru::variant(dense.shape()),
               [](const Batch& batch) {
                 constexpr auto passes =
                     tensortru::Passes::full_by_small(dense.shape(), Dense::secret_bound);
                 const auto args = as_vectors(dense, batch);
                 std::vector<Launch> launches;
                 tensortru::add_product(launches, batch, passes, args.matrix, args.count,
                                        args.vectors, args.output);
                 return launches;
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

const Registration registration(Registration::Of::implementations, [](Registry& registry) {
  add_all(registry, std::make_index_sequence<cyclic_lengths.size()>(),
          std::make_index_sequence<dense_shapes.size()>());
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::shapes
