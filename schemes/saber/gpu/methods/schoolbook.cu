// Saber's products on the integer units.
#include "schemes/saber/gpu/methods.hpp"

namespace pqbench::PQ_TARGET::saber {
namespace {

const KernelRegistration registration([](Registry& registry) {
  add_method<Schoolbook>(registry, {.method = "schoolbook", .precision = "int32"});
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::saber
