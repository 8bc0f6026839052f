// Saber's products by DP2A.
#include "schemes/saber/gpu/methods.hpp"

namespace pqbench::PQ_TARGET::saber {
namespace {

const KernelRegistration registration([](Registry& registry) {
  add_method<Dp2a>(registry, {.method = "dp2a", .precision = "int16"});
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::saber
