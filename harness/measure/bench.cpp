#include "harness/measure/bench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "harness/check/replay.hpp"
#include "harness/measure/counts.hpp"
#include "harness/measure/gpu_state.hpp"
#include "runtime/rules.hpp"

namespace pqbench {
namespace {

constexpr int warm_up_runs = 2;

/// Runs with an event between stages. They are apart from the samples, since events cost time.
constexpr int stage_runs = 3;

constexpr std::chrono::seconds energy_window{1};

struct WrongOutput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void throw_if(const std::optional<std::string>& fault) {
  if (fault) {
    throw WrongOutput(*fault);
  }
}

/// Every run of the timer goes through this.
template <class Run>
void checked(Checker& checker, Run run) {
  checker.poison();
  run();
  heartbeat();
  throw_if(checker.find_fault());
}

}  // namespace

size_t known_answers_replayed(const Implementation& implementation) {
  const Oracle& oracle = implementation.oracle();
  if (!oracle.kat) {
    return 0;
  }
  return implementation.backend == Backend::emulator ? oracle.effort.emulated_answers
                                                     : known_answer_count;
}

size_t pool_size(const Configuration& configuration, const Settings& settings) {
  return std::min(configuration.batch,
                  settings.pool.value_or(configuration.implementation->oracle().effort.pool));
}

Bench::Bench(Backend backend, const Settings& settings, const Peaks& peaks)
    : backend_(backend),
      settings_(settings),
      peaks_(peaks),
      device_(open_device(backend, settings.device)),
      timer_(backend == Backend::cuda ? make_gpu_timer(*device_) : make_host_timer(*device_)) {
  if (backend == Backend::cuda) {
    const DeviceFacts gpu = describe_gpus().at(settings.device);
    sensors_.emplace(*gpu.pci_address);
    rated_mhz_ = *gpu.sm_clock_mhz;
  } else if (!settings.path) {
    settings_.path = Path::throughput;  // The emulator is slowest at what a warp does together.
  }
}

std::vector<std::optional<Path>> Bench::paths_checked() const {
  if (settings_.path) {
    return {settings_.path};
  }
  return {Path::throughput, Path::latency};
}

std::vector<std::optional<std::string>> Bench::replay_records(const Configuration& configuration,
                                                              std::span<const Record> records) {
  std::vector<std::optional<std::string>> verdicts(records.size());
  for (const std::optional<Path> path : paths_checked()) {
    bool has_paths = false;
    const auto latest =
        replay(*device_, *configuration.implementation, records, [&](const Plan& plan) {
          Schedule schedule =
              choose_schedule(plan, device_->executor(), overrides(configuration, path));
          has_paths = path_of(schedule).has_value();
          return schedule;
        });
    std::ranges::transform(
        verdicts, latest, verdicts.begin(),
        [](const auto& earlier, const auto& later) { return earlier ? earlier : later; });
    if (!has_paths) {
      break;
    }
  }
  return verdicts;
}

Measurement Bench::run(const Configuration& configuration, Purpose purpose) {
  if (purpose != Purpose::check) {
    Measurement measurement = run_on_path(configuration, purpose, settings_.path);
    if (backend_ == Backend::cuda) {
      measurement.limit = find_limit(peaks_, *configuration.implementation, settings_.warm);
    }
    return measurement;
  }
  Measurement measurement;
  for (const std::optional<Path> path : paths_checked()) {
    measurement = run_on_path(configuration, purpose, path);
    if (measurement.status != Status::ok || !measurement.schedule ||
        !path_of(*measurement.schedule)) {
      break;
    }
  }
  return measurement;
}

Measurement Bench::run_on_path(const Configuration& configuration, Purpose purpose,
                               std::optional<Path> path) {
  const Implementation& implementation = *configuration.implementation;
  const size_t distinct = pool_size(configuration, settings_);
  Executor& executor = device_->executor();
  const Overrides given = overrides(configuration, path);
  Measurement measurement;
  try {
    Checker checker(*device_, implementation, pool(*implementation.workload, distinct), distinct,
                    configuration.batch,
                    choose_slices(implementation.spec(), configuration.batch,
                                  implementation.from_host, executor.properties(), given));
    const Job job = checker.job(choose_schedule(checker.plan(), executor, given));
    describe(implementation, job, measurement);
    if (backend_ != Backend::cpu) {
      measurement.device_bytes = checker.device_bytes();
    }
    if (implementation.oracle().kat) {
      measurement.kat_passed = false;
      pass_known_answers(implementation, job.schedule);
      measurement.kat_passed = true;
    }
    if (purpose == Purpose::check || backend_ == Backend::emulator) {
      // The emulator has two orders, and is never timed.
      const size_t runs = 2 + (purpose == Purpose::measure ? settings_.stopping.min_samples : 0);
      for (size_t run = 0; run < runs; ++run) {
        throw_if(checker.run(job.schedule));
      }
    } else {
      time(checker, job, purpose, measurement);
    }
    if (purpose == Purpose::measure) {
      measurement.counts = counts(implementation);
    }
  } catch (const WrongOutput& error) {
    measurement.status = Status::incorrect;
    measurement.samples = {};
    measurement.reason = error.what();
  } catch (const Unsupported& error) {
    return {.status = Status::unsupported, .reason = error.what()};
  } catch (const std::bad_alloc&) {
    return {.status = Status::unsupported, .reason = "the host ran out of memory"};
  }
  return measurement;
}

Overrides Bench::overrides(const Configuration& configuration, std::optional<Path> path) const {
  Overrides given = configuration.overrides(settings_, device_->executor().properties().sm_count);
  given.path = path;
  return given;
}

void Bench::describe(const Implementation& implementation, const Job& job,
                     Measurement& measurement) {
  const auto add_copies = [&](const char* name) {
    if (implementation.from_host) {
      measurement.stages.push_back({name, StageKind::copy, Unit::bus});
    }
  };
  add_copies("copy-in");
  for (size_t i = 0; i < job.schedule.stages.size(); ++i) {
    const Stage& planned = job.plan.stages()[i];
    const Shape shape = job.schedule.stages[i].shape;
    const Kernel& kernel = planned.find(job.schedule.stages[i].mapping)->kernel;
    StageMeasurement stage{planned.name, planned.kind, kernel.traits.unit};
    if (implementation.has_schedule()) {
      stage.shape = shape;
      stage.registers = device_->executor().examine(kernel, shape.block).registers;
      stage.shared_bytes = kernel.traits.shared_bytes(shape.block);
    }
    if (planned.holds_method && !measurement.shape) {
      measurement.shape = shape;
    }
    measurement.stages.push_back(stage);
  }
  add_copies("copy-out");
  if (implementation.has_schedule()) {
    measurement.schedule = job.schedule;
  }
}

/// They run as one slice, with the kernels and launch shapes that will be timed.
void Bench::pass_known_answers(const Implementation& implementation, const Schedule& timed) {
  const std::string& scheme = implementation.spec().scheme;
  if (!known_answers_.contains(scheme)) {
    known_answers_[scheme] = make_known_answers(scheme);
  }
  const KnownAnswers& answers = known_answers_[scheme];
  if (!answers.match_published_digest) {
    throw WrongOutput("the reference's known answers do not have the published digest");
  }
  const auto records = std::span(answers.records).first(known_answers_replayed(implementation));
  const auto verdicts = replay(*device_, implementation, records, [&](const Plan& /*plan*/) {
    return Schedule{.stages = timed.stages};
  });
  for (size_t count = 0; count < verdicts.size(); ++count) {
    if (const auto& verdict = verdicts[count]) {
      throw WrongOutput(fmt::format("known answer {}: {}", count, *verdict));
    }
  }
}

void Bench::time(Checker& checker, const Job& job, Purpose purpose,
                 Measurement& measurement) const {
  timer_->load(job);
  for (int run = 0; run < warm_up_runs; ++run) {
    checked(checker, [&] { timer_->time_ns(/*cold=*/false); });
  }
  if (purpose == Purpose::profile) {
    return checked(checker, [&] { timer_->profile(!settings_.warm); });
  }
  sample(checker, measurement);
  time_stages(checker, job, measurement);
  if (const std::optional<double> joules = joules_of_run(checker)) {
    measurement.joules_per_op = *joules / static_cast<double>(job.plan.batch());
  }
}

void Bench::sample(Checker& checker, Measurement& measurement) const {
  const auto start = std::chrono::steady_clock::now();
  const auto wall_s = [&] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  Samples& samples = measurement.samples;
  auto watch = sensors_ ? std::optional(ClockWatch(*sensors_, rated_mhz_)) : std::nullopt;
  while (!samples.are_enough(settings_.stopping, wall_s())) {
    checked(checker, [&] { samples.add(timer_->time_ns(!settings_.warm)); });
    if (watch) {
      watch->look();
    }
  }
  if (watch) {
    measurement.sm_clock_mhz = watch->median_mhz();
    measurement.throttled = watch->throttled();
  }
}

void Bench::time_stages(Checker& checker, const Job& job, Measurement& measurement) const {
  std::vector<StageMeasurement>& stages = measurement.stages;
  if (stages.size() == 1) {
    stages.front().median_ns = measurement.samples.median_ns();
    return;
  }
  const size_t first_step = stages.size() == job.step_count() ? 0 : 1;
  std::vector<Samples> by_stage(stages.size());
  for (int run = 0; run < stage_runs; ++run) {
    checked(checker, [&] {
      const std::vector<double> times_ns = timer_->step_times_ns(!settings_.warm);
      for (size_t i = 0; i < stages.size(); ++i) {
        by_stage[i].add(times_ns.at(first_step + i));
      }
    });
  }
  for (size_t i = 0; i < stages.size(); ++i) {
    stages[i].median_ns = by_stage[i].median_ns();
  }
}

/// Checking would be counted too, so these runs go back to back, and the last is checked.
std::optional<double> Bench::joules_of_run(Checker& checker) const {
  if (!settings_.energy || !sensors_ || !sensors_->energy_joules()) {
    return std::nullopt;
  }
  const auto run = [&] {
    timer_->time_ns(/*cold=*/false);
    heartbeat();
  };
  std::optional<double> joules;
  checked(checker, [&] { joules = measure_joules(*sensors_, run, energy_window); });
  return joules;
}

const std::optional<Counts>& Bench::counts(const Implementation& implementation) {
  if (!counts_.contains(&implementation)) {
    counts_[&implementation] = count_operations(implementation);
  }
  return counts_[&implementation];
}

const Dataset& Bench::pool(const Workload& workload, size_t count) {
  if (pool_.workload != &workload || pool_.count < count) {
    pool_ = {};
    pool_ = make_pool(workload, settings_.seed, count);
  }
  return pool_;
}

}  // namespace pqbench
