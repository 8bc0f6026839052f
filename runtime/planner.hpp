// What an implementation gives the runtime: a function from a batch to its stages.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "runtime/stage.hpp"

namespace pqbench {

struct Spec;

/// The buffers of some items, as a planner sees them. Their addresses are placeholders, which a
/// planner may offset and put into a stage's arguments, but not read through.
class Batch {
 public:
  /// Each request for scratch memory appends its size to `scratch_bytes`. For `shift`, see
  /// placeholder.hpp.
  Batch(const Spec& spec, size_t item_count, size_t shift, std::vector<size_t>& scratch_bytes)
      : count(item_count), spec_(spec), shift_(shift), scratch_bytes_(scratch_bytes) {}

  const size_t count;

  /// An input or output, by its name in the spec.
  Items operator[](std::string_view name) const;

  /// Memory between stages: `items` times `bytes`, aligned to 256 bytes. It starts as junk.
  [[nodiscard]] std::byte* allocate(size_t items, size_t bytes) const;

  /// So many bytes for each item.
  [[nodiscard]] Items scratch(size_t bytes) const { return {allocate(count, bytes), bytes}; }

  /// How many there are of something that follows from `source` alone: one, if it is shared.
  [[nodiscard]] size_t count_of(Items source) const { return source.stride == 0 ? 1 : count; }

  [[nodiscard]] Items scratch_for(Items source, size_t bytes) const {
    return {allocate(count_of(source), bytes), source.stride == 0 ? 0 : bytes};
  }

 private:
  const Spec& spec_;
  size_t shift_;
  std::vector<size_t>& scratch_bytes_;
};

/// It is called several times for one plan, and must give the same stages for any count.
using Planner = std::function<std::vector<Stage>(const Batch&)>;

}  // namespace pqbench
