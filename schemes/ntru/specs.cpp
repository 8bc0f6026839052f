// NTRU's operations.
#include "schemes/kem.hpp"
#include "schemes/ntru/params.hpp"
#include "schemes/product.hpp"

namespace pqbench::ntru {
namespace {

void add_components(std::vector<Spec>& specs, const Params& params) {
  const Buffer ct = public_buffer(field::ct, params.packed_bytes());
  const size_t padded = params.ring().padded();
  add_keyed(specs, {.scheme = params.name,
                    .op = "pke-enc",
                    .role = Role::component,
                    .inputs = {public_buffer(field::pk, params.packed_bytes()),
                               {inner::r, padded},
                               {inner::m, padded}},
                    .outputs = {ct},
                    .full_batch = 1 << 18});
  add_keyed(specs,
            {.scheme = params.name,
             .op = "pke-dec",
             .role = Role::component,
             .inputs = {{field::sk, params.sk_bytes()}, ct},
             .outputs = {{inner::message, 2 * params.ternary_bytes()}, {inner::ct_status, 1}},
             .full_batch = 1 << 17});
}

void add_specs(std::vector<Spec>& specs) {
  for (const Params& params : parameter_sets) {
    add_kem_specs(specs, params.name,
                  {.keygen_coins = params.sampling_bytes() + key_bytes,
                   .encaps_coins = params.sampling_bytes(),
                   .pk = params.packed_bytes(),
                   .sk = params.sk_bytes(),
                   .ct = params.packed_bytes(),
                   .ss = key_bytes},
                  1 << 17);
    add_components(specs, params);
    add_polymul_specs(specs, params.name, params.ring());
  }
}

const SpecRegistration registration(/*position=*/3, add_specs);

}  // namespace
}  // namespace pqbench::ntru
