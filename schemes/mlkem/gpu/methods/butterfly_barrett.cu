// The butterfly NTT with Barrett's reduction.
#include "schemes/mlkem/gpu/methods/butterfly.hpp"

namespace pqbench::PQ_TARGET::mlkem {
namespace {

const KernelRegistration registration([](Registry& registry) {
  const Variant variant = butterfly_variant("barrett");
  add_reduction<Barrett>(registry, variant);
  add_kem<Butterfly<Barrett>>(registry, variant);
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::mlkem
