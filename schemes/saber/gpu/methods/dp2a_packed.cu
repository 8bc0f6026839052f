// Saber's products by DPCrypto's algorithm 6.
#include "kernels/product/negacyclic_packed.hpp"
#include "schemes/saber/gpu/methods.hpp"

namespace pqbench::PQ_TARGET::saber {
namespace {

const KernelRegistration registration([](Registry& registry) {
  add_method<Dp2aPacked>(registry, {.method = "dp2a-packed", .precision = "int16"});
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::saber
