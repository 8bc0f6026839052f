// The butterfly NTT with Plantard's reduction, the fastest.
#include "schemes/mlkem/gpu/methods/butterfly.hpp"

namespace pqbench::PQ_TARGET::mlkem {
namespace {

const KernelRegistration registration([](Registry& registry) {
  const Variant variant = butterfly_variant("plantard", /*is_default=*/true);
  add_reduction<Plantard>(registry, variant);
  add_kem<Butterfly<Plantard>>(registry, variant);
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::mlkem
