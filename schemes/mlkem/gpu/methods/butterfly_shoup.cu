// The butterfly NTT with Shoup's reduction. Its twiddles take twice the registers, which the KEM
// does not have to spare.
#include "schemes/mlkem/gpu/methods/butterfly.hpp"

namespace pqbench::PQ_TARGET::mlkem {
namespace {

const KernelRegistration registration([](Registry& registry) {
  add_reduction<Shoup>(registry, butterfly_variant("shoup"));
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::mlkem
