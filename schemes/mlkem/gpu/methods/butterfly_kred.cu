// The butterfly NTT with K-RED and with K-RED-2x, which K2-RED is compared with. Neither is in the
// KEM.
#include "schemes/mlkem/gpu/methods/butterfly.hpp"

namespace pqbench::PQ_TARGET::mlkem {
namespace {

const KernelRegistration registration([](Registry& registry) {
  add_reduction<KRed>(registry, butterfly_variant("kred"));
  add_reduction<KRed2x>(registry, butterfly_variant("kred-2x"));
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::mlkem
