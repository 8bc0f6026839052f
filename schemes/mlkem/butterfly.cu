#include "kernels/kyber/butterfly.hpp"
#include "schemes/mlkem/methods.hpp"

namespace pqbench::PQ_TARGET::kyber {
namespace {

const Registration registration(Registration::Of::implementations, [](Registry& registry) {
  add_method<Butterfly<Plantard>>(registry, {.method = "butterfly", .reduction = "plantard"});
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::kyber
