// The 3-phase NTT in each number format, and through WMMA.
#include "kernels/ntt/three_phase.hpp"
#include "kernels/ntt/three_phase_half.hpp"
#include "kernels/ntt/three_phase_wmma.hpp"
#include "schemes/mlkem/gpu/methods.hpp"

namespace pqbench::PQ_TARGET::kyber {
namespace {

const Registration registration(Registration::Of::implementations, [](Registry& registry) {
  add_method<ThreePhase<tile::SchoolbookLimbs>>(
      registry, {.method = "3-phase", .precision = "int16", .split = "schoolbook"});
  add_method<ThreePhase<tile::KaratsubaLimbs>>(
      registry,
      {.method = "3-phase", .precision = "int16", .split = "karatsuba", .is_default = false});

  const Variant half{.method = "3-phase", .precision = "fp16", .is_default = false};
  add_kem<ThreePhaseHalf>(registry, half);
  add_residue_transforms<ThreePhaseHalf>(registry, half);

  add_bare<ThreePhaseWmma>(registry,
                           {.method = "3-phase-wmma", .precision = "int16", .split = "schoolbook"});
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::kyber
