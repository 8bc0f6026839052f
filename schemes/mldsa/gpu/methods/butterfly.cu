// The butterfly NTT on the integer units.
#include "kernels/ntt/q8380417/butterfly.hpp"
#include "schemes/mldsa/gpu/methods.hpp"

namespace pqbench::PQ_TARGET::mldsa {
namespace {

const KernelRegistration registration([](Registry& registry) {
  add_method<Butterfly>(registry,
                        {.method = "butterfly", .precision = "int32", .reduction = "shoup"});
});

}  // namespace

std::array<Arithmetic, parameter_sets.size()> butterfly_arithmetic() {
  return all_arithmetic<Butterfly>();
}

}  // namespace pqbench::PQ_TARGET::mldsa
