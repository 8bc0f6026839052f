// The scanning NTT.
#include "kernels/ntt/scanning.hpp"
#include "schemes/mlkem/gpu/methods.hpp"

namespace pqbench::PQ_TARGET::kyber {
namespace {

const Registration registration(Registration::Of::implementations, [](Registry& registry) {
  add_method<Scanning>(registry,
                       {.method = "scanning", .precision = "int16", .split = "schoolbook"});
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::kyber
