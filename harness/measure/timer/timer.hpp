// The timer: it runs a job through the executor, between two readings of the device's clock. It
// knows nothing of checking.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "harness/check/device.hpp"
#include "runtime/job.hpp"

namespace pqbench {

/// A caller's own work before a timed run. It is queued in the stream with the run, and must not
/// wait for the device.
using Preparation = std::function<void()>;

/// Every call returns with the device idle.
class Timer {
 public:
  Timer() = default;
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  virtual ~Timer() = default;

  /// Makes it the job that the other calls run. It must outlast them.
  virtual void load(const Job& job) = 0;

  /// What a caller sees: the wall time from the call until the device is idle. With `cold`, L2 is
  /// flushed first. A job's first run must be one of these, since loading its kernels may wait.
  virtual double call_ns(bool cold) = 0;

  /// The device's own time. A GPU's stream is held until the whole job is queued. If the job cannot
  /// be held, because it waits for its own work, then the time runs until the GPU is idle.
  virtual double time_ns(bool cold, const Preparation& prepare) = 0;

  /// Likewise, with nothing overlapping: the time of each of the Tracer's steps, summed over the
  /// slices.
  virtual std::vector<double> step_times_ns(bool cold, const Preparation& prepare) = 0;

  /// Whether every time of this job so far has left out the host's.
  [[nodiscard]] virtual bool is_held() const = 0;

  /// For a job that works outside the stream, and waits for that work.
  virtual void stop_holding() = 0;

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
