// FrodoKEM's products on int8 tensor cores.
#include "schemes/frodo/gpu/methods.hpp"

namespace pqbench::PQ_TARGET::frodo {
namespace {

const KernelRegistration registration([](Registry& registry) {
  add_method<Tensor>(registry, {.method = "tensor", .precision = "int16"});
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::frodo
