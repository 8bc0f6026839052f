// Planners that use what no scheme does yet: items of different lengths, and a stage that repeats.
#pragma once

#include "runtime/planner.hpp"

namespace pqbench {

/// sum_bytes: from the variable input `message`, to the sum of its bytes in the 4-byte `output`.
/// count_steps: from the 4-byte `input`, to the Collatz steps that take it to 1.
namespace gpu {
std::vector<Stage> sum_bytes(const Batch& batch);
std::vector<Stage> count_steps(const Batch& batch);
}  // namespace gpu

namespace emulated {
std::vector<Stage> sum_bytes(const Batch& batch);
std::vector<Stage> count_steps(const Batch& batch);
}  // namespace emulated

}  // namespace pqbench
