// The timer: it runs a job through the executor, between two readings of the device's clock. It
// knows nothing of checking.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "harness/check/device.hpp"
#include "runtime/job.hpp"

namespace pqbench {

/// Every call returns with the device idle.
class Timer {
 public:
  Timer() = default;
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  virtual ~Timer() = default;

  /// Makes it the job that the next three run. It must outlast them.
  virtual void load(const Job& job) = 0;

  /// With `cold`, L2 is flushed first.
  virtual double time_ns(bool cold) = 0;

  /// With nothing overlapping: the time of each of the Tracer's steps, summed over the slices.
  virtual std::vector<double> step_times_ns(bool cold) = 0;

  /// A run that a profiler sees alone, with a named range for each step.
  virtual void profile(bool cold) = 0;

  /// All at once.
  virtual double time_copies_ns(std::span<const Copy> copies) = 0;
};

/// For the calling thread's current GPU.
std::unique_ptr<Timer> make_gpu_timer(Device& gpu);

/// Wall time. A process cannot flush the processor's caches, so every run is warm.
std::unique_ptr<Timer> make_host_timer(Device& host);

}  // namespace pqbench
