// The 3-phase NTT on FP16 tensor cores.
#include "kernels/ntt/three_phase_half.hpp"
#include "schemes/mlkem/gpu/methods.hpp"

namespace pqbench::PQ_TARGET::mlkem {
namespace {

const KernelRegistration registration([](Registry& registry) {
  const Variant variant{.method = "3-phase", .precision = "fp16", .is_default = false};
  add_kem<ThreePhaseHalf>(registry, variant);
  add_residue_transforms<ThreePhaseHalf>(registry, variant);
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::mlkem
