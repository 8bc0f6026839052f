#include "harness/measure/timed_runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/parallel.hpp"
#include "harness/measure/stream_use.hpp"

namespace pqbench {
namespace {

using Clock = std::chrono::steady_clock;

/// Runs with an event between stages. They are apart from the samples, since events cost time.
constexpr int stage_runs = 3;

/// Calls are timed until they come to this much, or are this many.
constexpr double calls_time_ns = 5e6;
constexpr size_t most_calls = 15;

/// A stall can make an honest run on fresh inputs slow, but not all the runs of so long a time. A
/// count alone is not enough: on a busy host, five short runs can each lose a time slice.
constexpr int least_fresh_runs = 5;
constexpr std::chrono::seconds least_fresh_time{1};

constexpr std::chrono::seconds energy_window{1};

/// The longest that an honest run on fresh inputs may take. Times that include the host's vary
/// more.
double honest_bound_ns(double usual_ns, bool is_held) {
  return is_held ? 1.25 * usual_ns + 2e3 : 1.5 * usual_ns + 10e3;
}

}  // namespace

void throw_if(const std::optional<std::string>& fault) {
  if (fault) {
    throw WrongOutput(*fault);
  }
}

TimedRuns::TimedRuns(Device& device, Timer& timer, Checker& checker, const Job& job, bool cold,
                     int warm_up_runs)
    : device_(device),
      timer_(timer),
      checker_(checker),
      job_(job),
      cold_(cold),
      poison_([&checker] { checker.poison(); }) {
  timer.load(job);
  for (int run = 0; run < warm_up_runs; ++run) {
    warm_up_ns_ = call_ns(/*cold=*/false);
  }
}

template <class Run>
void TimedRuns::checked_when_idle(Run run) {
  checker_.poison();
  run();
  heartbeat();
  throw_if(checker_.find_fault());
}

double TimedRuns::call_ns(bool cold) {
  double elapsed_ns = 0;
  checked_when_idle([&] { elapsed_ns = timer_.call_ns(cold); });
  return elapsed_ns;
}

double TimedRuns::sample_ns() {
  const double elapsed_ns = timer_.time_ns(cold_, poison_);
  heartbeat();
  throw_if(checker_.find_fault());
  return elapsed_ns;
}

void TimedRuns::require_work_in_window(FreshInputs& decoys) {
  const StreamUse use = find_stream_use(device_, checker_, decoys, job_, warm_up_ns_);
  if (use == StreamUse::waits) {
    timer_.stop_holding();
  } else if (use == StreamUse::escapes) {
    // One that is simply wrong on a later run fails the probe too, and should be told so.
    call_ns(/*cold=*/false);
    throw WrongOutput(
        "some of its work runs in another stream, outside the timed window: launch it in the "
        "batch's stream, or fork and join that stream with events, or wait for the work");
  }
}

Samples TimedRuns::sample(const StoppingRule& rule, ClockWatch* watch) {
  const auto start = Clock::now();
  Samples samples;
  while (!samples.are_enough(rule, std::chrono::duration<double>(Clock::now() - start).count())) {
    samples.add(sample_ns());
    if (watch != nullptr) {
      watch->look();
    }
  }
  return samples;
}

void TimedRuns::require_same_time_on(FreshInputs& fresh, const Samples& samples, double leeway,
                                     Dump& dump) {
  double least_ratio = INFINITY;
  const auto end = Clock::now() + least_fresh_time;
  for (int run = 0; run < least_fresh_runs || Clock::now() < end; ++run) {
    fresh.write();
    const double fresh_ns = timer_.time_ns(cold_, poison_);
    throw_if(fresh.find_fault(dump));
    checker_.restore_inputs();
    if (fresh_ns <= honest_bound_ns(leeway * samples.quantile_ns(0.75), timer_.is_held())) {
      return;
    }
    // The whole machine may have slowed since the samples. The first of these runs refills any
    // cache. Their number varies, so that a stall which recurs does not always meet the fresh one.
    for (int more = run % 3; more >= 0; --more) {
      sample_ns();
    }
    if (fresh_ns <= honest_bound_ns(leeway * sample_ns(), timer_.is_held())) {
      return;
    }
    least_ratio = std::min(least_ratio, fresh_ns / std::max(samples.median_ns(), 1.0));
  }
  throw WrongOutput(fmt::format(
      "it takes {:.1f} times as long on inputs that are new and all distinct, so it skips work on "
      "inputs that it has seen before",
      least_ratio));
}

Samples TimedRuns::calls() {
  Samples calls;
  for (double total_ns = 0; total_ns < calls_time_ns && calls.count() < most_calls;) {
    calls.add(call_ns(cold_));
    total_ns += calls.in_order_taken().back();
  }
  return calls;
}

void TimedRuns::time_stages(std::vector<StageMeasurement>& stages) {
  const size_t first_step = stages.size() == job_.step_count() ? 0 : 1;
  std::vector<Samples> by_stage(stages.size());
  for (int run = 0; run < stage_runs; ++run) {
    const std::vector<double> times_ns = timer_.step_times_ns(cold_, poison_);
    heartbeat();
    throw_if(checker_.find_fault());
    for (size_t i = 0; i < stages.size(); ++i) {
      by_stage[i].add(times_ns.at(first_step + i));
    }
  }
  for (size_t i = 0; i < stages.size(); ++i) {
    stages[i].median_ns = by_stage[i].median_ns();
  }
}

void TimedRuns::profile() {
  checked_when_idle([&] { timer_.profile(cold_); });
}

std::optional<double> TimedRuns::joules(const Sensors& sensors) {
  const auto run = [&] {
    timer_.call_ns(/*cold=*/false);
    heartbeat();
  };
  std::optional<double> joules;
  checked_when_idle([&] { joules = measure_joules(sensors, run, energy_window); });
  return joules;
}

}  // namespace pqbench
