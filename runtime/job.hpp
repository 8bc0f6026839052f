// All that one timed run does.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "kernels/hw/kernel.hpp"

namespace pqbench {

struct Copy {
  std::byte* to;
  const std::byte* from;
  size_t bytes;
};

/// The stages of some consecutive items of a batch, in order.
struct Slice {
  std::vector<Copy> copies_in{};
  std::vector<Launch> launches{};
  std::vector<Copy> copies_out{};
};

/// Every slice has the same stages. Slices overlap, so that one's copies or arithmetic run while
/// another hashes, but slice i waits for slice i - streams, whose scratch memory it may use again.
struct Job {
  static constexpr size_t streams = 4;

  std::vector<Copy> shared_copies{};  ///< Of what every slice reads. They come first.
  std::vector<Slice> slices{};
  /// What a device made of the job on first running it. The job must not change after that.
  mutable std::shared_ptr<void> prepared{};

  static Job of(Launch launch) { return {.slices = {{.launches = {std::move(launch)}}}}; }
};

enum class Clock : uint8_t {
  whole_job,
  /// Nothing overlaps, and each stage's time is summed over the slices.
  each_stage,
  /// As `whole_job`, but a profiler sees this run alone, with a named range for each stage.
  profiler,
};

}  // namespace pqbench
