#include "runtime/generations.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "runtime/rules.hpp"

namespace pqbench {

DeviceProperties Generation::properties() const {
  return gpu_properties(sm_count, /*can_chain=*/architecture >= 90);
}

KernelFacts Generation::examine(const Kernel& kernel, unsigned block) const {
  if (architecture < kernel.traits.min_architecture) {
    throw Unsupported("the method needs sm_" + std::to_string(kernel.traits.min_architecture) +
                      "; the GPU is " + name());
  }
  check_shared_memory(kernel, block, shared_kib_per_block << 10);
  const size_t reserved = (shared_kib_per_sm - shared_kib_per_block) << 10;
  const size_t shared = std::max<size_t>(1, kernel.traits.shared_bytes(block) + reserved);
  const auto by_shared = static_cast<unsigned>((shared_kib_per_sm << 10) / shared);
  return {.resident_blocks =
              std::min({blocks_per_sm, threads_per_sm / block, by_shared}) * sm_count};
}

void check_shared_memory(const Kernel& kernel, unsigned block, size_t most_bytes) {
  if (const size_t shared = kernel.traits.shared_bytes(block); shared > most_bytes) {
    throw Unsupported("a block of " + std::to_string(block) + " needs " + std::to_string(shared) +
                      " bytes of shared memory; the GPU has " + std::to_string(most_bytes));
  }
}

}  // namespace pqbench
