// One job's runs under the timer, each of them poisoned before and checked after.
#pragma once

#include <stdexcept>

#include "harness/check/checker.hpp"
#include "harness/check/fresh_inputs.hpp"
#include "harness/measure/gpu_state.hpp"
#include "harness/measure/measurement.hpp"
#include "harness/measure/timer/timer.hpp"

namespace pqbench {

/// The implementation earns no rate.
struct WrongOutput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void throw_if(const std::optional<std::string>& fault);

/// Every call throws WrongOutput at the first fault.
class TimedRuns {
 public:
  /// Loads the job into the timer, and warms it up.
  TimedRuns(Device& device, Timer& timer, Checker& checker, const Job& job, bool cold,
            int warm_up_runs);

  /// For a plug-in on a GPU, before its samples and after them.
  void require_work_in_window(FreshInputs& decoys);

  /// `watch` may be null.
  Samples sample(const StoppingRule& rule, ClockWatch* watch);

  /// An implementation that remembers outputs, or that computes the pool once and copies it, is
  /// slower on fresh inputs than its samples are. Honest work on them may be `leeway` times as
  /// much.
  void require_same_time_on(FreshInputs& fresh, const Samples& samples, double leeway, Dump& dump);

  Samples calls();
  void time_stages(std::vector<StageMeasurement>& stages);
  void profile();

  /// Of one run. Checking would be counted too, so these go back to back, and the last is checked.
  std::optional<double> joules(const Sensors& sensors);

 private:
  template <class Run>
  void checked_when_idle(Run run);
  double sample_ns();
  double call_ns(bool cold);

  Device& device_;
  Timer& timer_;
  Checker& checker_;
  const Job& job_;
  bool cold_;
  Preparation poison_;
  double warm_up_ns_ = 0;
};

}  // namespace pqbench
