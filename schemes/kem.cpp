#include "schemes/kem.hpp"

namespace pqbench {

void add_kem_specs(std::vector<Spec>& specs, const std::string& scheme, const KemSizes& sizes,
                   size_t full_batch) {
  const Operations operation{scheme, Role::protocol, full_batch};
  const Buffer pk = public_buffer(field::pk, sizes.pk);
  const Buffer sk{field::sk, sizes.sk};
  const Buffer ct = public_buffer(field::ct, sizes.ct);
  const Buffer ss{field::ss, sizes.ss};

  specs.push_back(operation("keygen", {{field::keygen_coins, sizes.keygen_coins}}, {pk, sk}));
  Spec encaps = operation("encaps", {pk, {field::encaps_coins, sizes.encaps_coins}}, {ct, ss});
  if (sizes.checks_key) {
    encaps.outputs.push_back(public_buffer(field::pk_status, 1));
  }
  add_keyed(specs, encaps);
  add_keyed(specs, operation("decaps", {sk, ct}, {ss}));
}

}  // namespace pqbench
