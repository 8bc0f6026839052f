// The KEM with KyberMat's four-parallel product.
#include "schemes/mlkem/gpu/methods/butterfly.hpp"

namespace pqbench::PQ_TARGET::mlkem {
namespace {

const KernelRegistration registration([](Registry& registry) {
  add_kem<Butterfly<Plantard>, structure::FourParallel<true>>(
      registry, butterfly_variant("plantard"), "kybermat-4");
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::mlkem
