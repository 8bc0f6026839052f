// The operations of ML-DSA.
#include "schemes/mldsa/params.hpp"
#include "schemes/signature.hpp"

namespace pqbench::mldsa {
namespace {

constexpr size_t full_batch = 1 << 17;
constexpr size_t poly_bytes = packed_bytes(32);

void add_specs(std::vector<Spec>& specs) {
  for (const ParameterSet& params : parameter_sets) {
    add_signature_specs(specs, params.name,
                        {.keygen_coins = seed_bytes,
                         .sign_coins = seed_bytes,
                         .pk = params.pk_bytes(),
                         .sk = params.sk_bytes(),
                         .signature = params.signature_bytes()},
                        full_batch);
    // Both take and give 32-bit coefficients in [0, q).
    for (const char* op : {"ntt", "intt"}) {
      specs.push_back({.scheme = params.name,
                       .op = op,
                       .precisions = {"int32"},
                       .inputs = {{field::input, poly_bytes}},
                       .outputs = {{field::output, poly_bytes}},
                       .full_batch = 1 << 19});
    }
  }
}

const SpecRegistration registration(/*position=*/6, add_specs);

}  // namespace
}  // namespace pqbench::mldsa
