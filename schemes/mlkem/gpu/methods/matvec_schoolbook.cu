// The KEM with the standard's five products for each pair.
#include "schemes/mlkem/gpu/methods/butterfly.hpp"

namespace pqbench::PQ_TARGET::mlkem {
namespace {

const KernelRegistration registration([](Registry& registry) {
  add_kem<Butterfly<Plantard>, structure::Schoolbook>(registry, butterfly_variant("plantard"),
                                                      "schoolbook");
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::mlkem
