// The butterfly NTT by each reduction, and each reduction alone.
#include "kernels/ntt/butterfly.hpp"
#include "schemes/mlkem/gpu/methods.hpp"

namespace pqbench::PQ_TARGET::kyber {
namespace {

template <class Reduction>
void add_reduction(Registry& registry, const char* name) {
  Variant variant{
      .precision = "int16", .reduction = name, .is_default = std::is_same_v<Reduction, Plantard>};
  add_poly_kernel<ProductChain<Reduction, mlkem::product_chain_links>>(registry, "reduce", variant);
  variant.method = "butterfly";
  add_bare<Butterfly<Reduction>>(registry, variant);
  // Shoup's twiddles take twice the registers, which the KEM does not have to spare.
  if constexpr (!std::is_same_v<Reduction, Shoup>) {
    add_kem<Butterfly<Reduction>>(registry, variant);
  }
}

const Registration registration(Registration::Of::implementations, [](Registry& registry) {
  add_reduction<Plantard>(registry, "plantard");
  add_reduction<Montgomery>(registry, "montgomery");
  add_reduction<Barrett>(registry, "barrett");
  add_reduction<K2Red>(registry, "k2red");
  add_reduction<Shoup>(registry, "shoup");
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::kyber
