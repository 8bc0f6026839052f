// The operations of ML-KEM and Kyber.
#include "schemes/kem.hpp"
#include "schemes/mlkem/params.hpp"
#include "schemes/product.hpp"

namespace pqbench::mlkem {
namespace {

constexpr size_t full_batch = 1 << 18;
constexpr size_t coefficients = 256;
constexpr size_t poly_bytes = 2 * coefficients;

void add_components(std::vector<Spec>& specs, const Params& params) {
  const Operations component{params.name, Role::component, full_batch};
  const Buffer pk = public_buffer(field::pk, params.pk_bytes());
  const Buffer ct = public_buffer(field::ct, params.ct_bytes());
  const Buffer pke_sk{inner::sk, params.vector_bytes()};
  const Buffer m{inner::m, seed_bytes};
  specs.push_back(component("pke-keygen", {{inner::d, seed_bytes}}, {pk, pke_sk}));
  add_keyed(specs, component("pke-enc", {pk, m, {inner::r, seed_bytes}}, {ct}));
  add_keyed(specs, component("pke-dec", {pke_sk, ct}, {m}));
  if (!params.round3) {
    specs.push_back(
        component("check-keys", {pk, {field::sk, params.sk_bytes()}},
                  {public_buffer(field::pk_status, 1), public_buffer(field::sk_status, 1)}));
    specs.back().keys = "distinct";
  }
}

void add_standalone(std::vector<Spec>& specs, const Params& params) {
  const auto on_residues = [&](const char* op, size_t polys, size_t batch) {
    specs.push_back({.scheme = params.name,
                     .op = op,
                     .precisions = {"int16", "fp16"},
                     .inputs = {{field::input, polys * poly_bytes}},
                     .outputs = {{field::output, polys * poly_bytes}},
                     .full_batch = batch});
  };
  const auto on_residues_and_bytes = [&](const char* op, size_t polys, size_t batch) {
    on_residues(op, polys, batch);
    on_residues(op, polys, batch);
    specs.back().precisions = {"int8"};
    specs.back().inputs.front().bytes = polys * coefficients;
  };
  on_residues_and_bytes("ntt", 1, 1 << 20);
  on_residues_and_bytes("intt", 1, 1 << 20);
  on_residues_and_bytes("polyvec-ntt", params.k, 1 << 18);
  on_residues("ntt-chain", 1, 1 << 17);
  on_residues("reduce", 1, 1 << 20);
  const size_t vector = params.k * poly_bytes;
  add_keyed(specs, product_spec(params.name, "matvec", params.k * vector, vector, vector, 1 << 18));
  add_keyed(specs,
            product_spec(params.name, "ntt-matvec", params.k * vector, vector, vector, 1 << 18));
  specs.push_back(with_shared_matrix(
      product_spec(params.name, "matvec-chain", params.k * vector, vector, vector, 1 << 15)));
}

void add_specs(std::vector<Spec>& specs) {
  for (const Params& params : parameter_sets) {
    add_kem_specs(specs, params.name,
                  {.keygen_coins = 2 * seed_bytes,
                   .encaps_coins = seed_bytes,
                   .pk = params.pk_bytes(),
                   .sk = params.sk_bytes(),
                   .ct = params.ct_bytes(),
                   .ss = seed_bytes,
                   .checks_key = !params.round3},
                  full_batch);
    add_components(specs, params);
    add_standalone(specs, params);
  }
}

const SpecRegistration registration(/*position=*/0, add_specs);

}  // namespace
}  // namespace pqbench::mlkem
