// FrodoKEM's products by DP2A.
#include "schemes/frodo/gpu/methods.hpp"

namespace pqbench::PQ_TARGET::frodo {
namespace {

const KernelRegistration registration([](Registry& registry) {
  add_method<Dp2a<>>(registry, {.method = "dp2a", .precision = "int16"});
  add_matmul(registry, {.method = "dp2a-reordered", .precision = "int16"},
             in_pieces<StoredProduct<Dp2a<Pairing::reordered>>>, in_pieces<ReorderPairs>);
  add_matmul(registry, {.method = "dp2a-two-pass", .precision = "int16"},
             in_pieces<TwoPassProduct>);
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::frodo
