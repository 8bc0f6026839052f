// FrodoKEM's operations.
#include "schemes/frodo/params.hpp"
#include "schemes/kem.hpp"
#include "schemes/product.hpp"

namespace pqbench::frodo {
namespace {

void add_specs(std::vector<Spec>& specs) {
  for (const Params& params : parameter_sets()) {
    add_kem_specs(specs, params.name(),
                  {.keygen_coins = params.keygen_coin_bytes(),
                   .encaps_coins = params.encaps_coin_bytes(),
                   .pk = params.pk_bytes(),
                   .sk = params.sk_bytes(),
                   .ct = params.ct_bytes(),
                   .ss = params.secret_bytes()},
                  8192);
    // S' * A, with A in memory as 16-bit entries, and S' as signed bytes.
    const size_t n = params.n;
    const size_t strip = params.strip();
    add_keyed(specs, product_spec(params.name(), "matmul", 2 * n * n, strip, 2 * strip, 1024));
  }
}

const SpecRegistration registration(/*position=*/2, add_specs);

}  // namespace
}  // namespace pqbench::frodo
