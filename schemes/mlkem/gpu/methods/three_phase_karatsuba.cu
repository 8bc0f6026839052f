// The 3-phase NTT with Karatsuba's three products of limbs.
#include "kernels/ntt/three_phase.hpp"
#include "schemes/mlkem/gpu/methods.hpp"

namespace pqbench::PQ_TARGET::mlkem {
namespace {

const KernelRegistration registration([](Registry& registry) {
  add_method<ThreePhase<tile::KaratsubaLimbs>>(
      registry,
      {.method = "3-phase", .precision = "int16", .split = "karatsuba", .is_default = false});
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::mlkem
