// The KEM with KyberMat's transposed two-parallel product, its algorithm 1.
#include "schemes/mlkem/gpu/methods/butterfly.hpp"

namespace pqbench::PQ_TARGET::mlkem {
namespace {

const KernelRegistration registration([](Registry& registry) {
  add_kem<Butterfly<Plantard>, structure::TwoParallelTransposed>(
      registry, butterfly_variant("plantard"), "kybermat-2t");
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::mlkem
