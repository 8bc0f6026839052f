// The 3-phase NTT on int8 tensor cores.
#include "kernels/ntt/q8380417/three_phase.hpp"
#include "schemes/mldsa/gpu/methods.hpp"

namespace pqbench::PQ_TARGET::mldsa {
namespace {

const KernelRegistration registration([](Registry& registry) {
  add_method<ThreePhase>(registry,
                         {.method = "3-phase", .precision = "int32", .split = "schoolbook"});
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::mldsa
