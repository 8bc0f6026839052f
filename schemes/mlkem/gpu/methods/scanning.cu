// The scanning NTT.
#include "kernels/ntt/scanning.hpp"
#include "schemes/mlkem/gpu/methods.hpp"

namespace pqbench::PQ_TARGET::mlkem {
namespace {

const KernelRegistration registration([](Registry& registry) {
  add_method<Scanning>(registry,
                       {.method = "scanning", .precision = "int16", .split = "schoolbook"});
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::mlkem
