#include "schemes/ntru/gpu/pipelines.hpp"

namespace pqbench::PQ_TARGET::ntru {
namespace {

const KernelRegistration registration(add_set<509>);

}  // namespace
}  // namespace pqbench::PQ_TARGET::ntru
