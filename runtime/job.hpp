// All the arguments of one `enqueue` but its stream, kept together for a caller that repeats it.
#pragma once

#include <vector>

#include "runtime/executor.hpp"

namespace pqbench {

struct Job {
  const Plan& plan;
  Schedule schedule;
  std::vector<Binding> buffers;
  std::byte* workspace;

  /// The stages, and the copies on either side of them.
  [[nodiscard]] size_t step_count() const { return schedule.stages.size() + 2; }

  void enqueue(Executor& executor, Stream stream, Tracer* tracer = nullptr) const {
    executor.enqueue(plan, schedule, buffers, workspace, stream, tracer);
  }
};

}  // namespace pqbench
