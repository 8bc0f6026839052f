// Inputs with their expected outputs, laid end to end as a batch holds them.
#pragma once

#include <span>
#include <vector>

#include "schemes/common/reference/workloads.hpp"

namespace pqbench {

struct Dataset {
  const Workload* workload = nullptr;
  size_t count = 0;
  std::vector<Bytes> inputs;  ///< One for each buffer. A shared buffer holds one item.
  std::vector<Bytes> outputs;
};

/// Items 0 to count - 1 of the workload for this seed. Throws Unsupported if they cannot be held.
Dataset make_pool(const Workload& workload, uint64_t seed, size_t count);

/// Records that hold every input at its right size. The reference supplies any output they lack.
Dataset make_dataset(const Workload& workload, std::span<const Record> records);

}  // namespace pqbench
