// Inputs with their expected outputs, laid end to end as a batch holds them.
#pragma once

#include <span>
#include <vector>

#include "schemes/common/reference/workloads.hpp"

namespace pqbench {

struct Dataset {
  const Workload* workload = nullptr;
  size_t count = 0;
  /// One for each buffer, extents included. A shared buffer holds one item.
  std::vector<Bytes> inputs;
  std::vector<Bytes> outputs;

  /// Where the items of a variable input lie in it.
  [[nodiscard]] std::vector<Extent> extents_of(size_t input) const;

  [[nodiscard]] size_t total_bytes() const;
};

/// Items of these lengths, end to end, and over again until there are `count`.
std::vector<Extent> lay_end_to_end(std::span<const Extent> items, size_t count);

Bytes as_buffer(std::span<const Extent> extents);

/// Items 0 to count - 1 of the workload for this seed. Throws Unsupported if they cannot be held.
Dataset make_pool(const Workload& workload, uint64_t seed, size_t count);

/// Records that hold every input but the extents: a variable one at any length, and the others at
/// their right sizes. The reference supplies any output they lack.
Dataset make_dataset(const Workload& workload, std::span<const Record> records);

}  // namespace pqbench
