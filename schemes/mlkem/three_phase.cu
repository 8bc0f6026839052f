#include "kernels/kyber/three_phase.hpp"
#include "schemes/mlkem/methods.hpp"

namespace pqbench::PQ_TARGET::kyber {
namespace {

const Registration registration(Registration::Of::implementations, [](Registry& registry) {
  add_method<ThreePhase<tile::SchoolbookLimbs>>(registry,
                                                {.method = "3-phase", .split = "schoolbook"});
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::kyber
