// The 2-phase NTT.
#include "kernels/ntt/two_phase.hpp"
#include "schemes/mlkem/gpu/methods.hpp"

namespace pqbench::PQ_TARGET::mlkem {
namespace {

const KernelRegistration registration([](Registry& registry) {
  add_method<TwoPhase<tile::SchoolbookLimbs>>(
      registry, {.method = "2-phase", .precision = "int16", .split = "schoolbook"});
  add_standalone<TwoPhase<tile::KaratsubaLimbs>>(
      registry,
      {.method = "2-phase", .precision = "int16", .split = "karatsuba", .is_default = false});
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::mlkem
