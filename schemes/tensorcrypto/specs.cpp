// TensorCrypto's standalone products.
#include "schemes/product.hpp"
#include "schemes/tensorcrypto/params.hpp"

namespace pqbench::tensorcrypto {
namespace {

void add_specs(std::vector<Spec>& specs) {
  for (const unsigned n : cyclic_lengths) {
    add_polymul_specs(specs, cyclic_name(n), {n, q, Structure::cyclic});
  }
  for (const Dense& dense : dense_products) {
    const ProductForm form = dense.form();
    specs.push_back(with_shared_matrix(product_spec(
        dense.name, "matmul", dense.n * form.full_bytes(), size_t{dense.vectors} * form.padded(),
        dense.vectors * form.full_bytes(), 512)));
  }
}

const SpecRegistration registration(/*position=*/5, add_specs);

}  // namespace
}  // namespace pqbench::tensorcrypto
