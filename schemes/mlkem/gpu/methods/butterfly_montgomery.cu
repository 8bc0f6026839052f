// The butterfly NTT with Montgomery's reduction.
#include "schemes/mlkem/gpu/methods/butterfly.hpp"

namespace pqbench::PQ_TARGET::mlkem {
namespace {

const KernelRegistration registration([](Registry& registry) {
  const Variant variant = butterfly_variant("montgomery");
  add_reduction<Montgomery>(registry, variant);
  add_kem<Butterfly<Montgomery>>(registry, variant);
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::mlkem
