// LAC's operations.
#include "schemes/kem.hpp"
#include "schemes/lac/params.hpp"
#include "schemes/product.hpp"

namespace pqbench::lac {
namespace {

void add_specs(std::vector<Spec>& specs) {
  for (const Params& params : parameter_sets) {
    add_kem_specs(specs, params.name,
                  {.keygen_coins = seed_bytes,
                   .encaps_coins = seed_bytes,
                   .pk = params.pk_bytes(),
                   .sk = params.sk_bytes(),
                   .ct = params.ct_bytes(),
                   .ss = seed_bytes},
                  1 << 17);
    add_polymul_specs(specs, params.name, params.ring());
    specs.push_back({.scheme = params.name,
                     .op = "bch-decode",
                     .inputs = {{field::input, params.code_bytes()}},
                     .outputs = {{field::output, seed_bytes}},
                     .full_batch = 1 << 18});
  }
}

const SpecRegistration registration(/*position=*/4, add_specs);

}  // namespace
}  // namespace pqbench::lac
