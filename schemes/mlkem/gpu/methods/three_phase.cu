// The 3-phase NTT on int8 tensor cores.
#include "kernels/ntt/three_phase.hpp"
#include "schemes/mlkem/gpu/methods.hpp"

namespace pqbench::PQ_TARGET::mlkem {
namespace {

const KernelRegistration registration([](Registry& registry) {
  add_method<ThreePhase<tile::SchoolbookLimbs>>(
      registry, {.method = "3-phase", .precision = "int16", .split = "schoolbook"});
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::mlkem
