// The butterfly NTT with K2-RED.
#include "schemes/mlkem/gpu/methods/butterfly.hpp"

namespace pqbench::PQ_TARGET::mlkem {
namespace {

const KernelRegistration registration([](Registry& registry) {
  const Variant variant = butterfly_variant("k2red");
  add_reduction<K2Red>(registry, variant);
  add_kem<Butterfly<K2Red>>(registry, variant);
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::mlkem
