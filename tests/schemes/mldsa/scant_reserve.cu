// ML-DSA with too little of each stream squeezed beforehand, so that its samplers must squeeze on.
// With the usual reserve, no known seed makes the matrix's or the challenge's do that.
#include "schemes/mldsa/gpu/stages.hpp"

namespace pqbench::PQ_TARGET::mldsa {
namespace {

const KernelRegistration registration([](Registry& registry) {
  for (size_t set = 0; set < parameter_sets.size(); ++set) {
    add_pipelines(registry, parameter_sets[set], {.method = "scant-reserve"},
                  butterfly_arithmetic()[set], {.matrix = 768, .secret = 64, .challenge = 8});
  }
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::mldsa
