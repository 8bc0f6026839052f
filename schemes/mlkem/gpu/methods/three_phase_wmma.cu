// The 3-phase NTT through WMMA, alone.
#include "kernels/ntt/three_phase_wmma.hpp"
#include "schemes/mlkem/gpu/methods.hpp"

namespace pqbench::PQ_TARGET::mlkem {
namespace {

const KernelRegistration registration([](Registry& registry) {
  add_standalone<ThreePhaseWmma>(
      registry, {.method = "3-phase-wmma", .precision = "int16", .split = "schoolbook"});
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::mlkem
