// The KEM with KyberMat's two-parallel product.
#include "schemes/mlkem/gpu/methods/butterfly.hpp"

namespace pqbench::PQ_TARGET::mlkem {
namespace {

const KernelRegistration registration([](Registry& registry) {
  add_kem<Butterfly<Plantard>, structure::TwoParallel>(registry, butterfly_variant("plantard"),
                                                       "kybermat-2");
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::mlkem
