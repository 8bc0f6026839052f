// Saber's products on int8 tensor cores.
#include "schemes/saber/gpu/methods.hpp"

namespace pqbench::PQ_TARGET::saber {
namespace {

const KernelRegistration registration([](Registry& registry) {
  add_method<Tensor>(registry, {.method = "tensor", .precision = "int16"});
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::saber
