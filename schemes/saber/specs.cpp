// Saber's operations.
#include "schemes/kem.hpp"
#include "schemes/product.hpp"
#include "schemes/saber/params.hpp"

namespace pqbench::saber {
namespace {

constexpr size_t full_batch = 1 << 18;

void add_specs(std::vector<Spec>& specs) {
  for (const Params& params : parameter_sets) {
    add_kem_specs(specs, params.name,
                  {.keygen_coins = 3 * seed_bytes,
                   .encaps_coins = seed_bytes,
                   .pk = params.pk_bytes(),
                   .sk = params.sk_bytes(),
                   .ct = params.ct_bytes(),
                   .ss = seed_bytes},
                  full_batch);
    // Rows of l polynomials of 16-bit coefficients, times l of signed bytes.
    const size_t row = params.vector_bytes(16);
    const size_t secret = params.vector_bytes(8);
    add_keyed(specs, product_spec(params.name, "matvec", params.l * row, secret, row, full_batch));
    add_keyed(specs,
              product_spec(params.name, "inner-product", row, secret, row / params.l, full_batch));
  }
}

const SpecRegistration registration(/*position=*/1, add_specs);

}  // namespace
}  // namespace pqbench::saber
