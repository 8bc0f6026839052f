// FrodoKEM's products on the integer units.
#include "schemes/frodo/gpu/methods.hpp"

namespace pqbench::PQ_TARGET::frodo {
namespace {

const KernelRegistration registration([](Registry& registry) {
  add_method<Schoolbook>(registry, {.method = "schoolbook", .precision = "int32"});
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::frodo
