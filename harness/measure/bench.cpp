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

/// Runs with an event between stages. They are apart from the samples, since events cost time.
constexpr int stage_runs = 3;

constexpr std::chrono::seconds energy_window{1};

struct WrongOutput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::vector<double> run_or_throw(Trial& trial, Clock clock, bool flush_cache) {
  Trial::Outcome outcome = trial.run(clock, flush_cache);
  if (outcome.fault) {
    throw WrongOutput(*outcome.fault);
  }
  return std::move(outcome.times_ns);
}

void run_untimed(Trial& trial, size_t runs) {
  for (size_t run = 0; run < runs; ++run) {
    run_or_throw(trial, Clock::whole_job, false);
  }
}

}  // namespace

size_t known_answers_replayed(const Implementation& implementation) {
  const Workload& workload = *implementation.workload;
  if (!workload.kem) {
    return 0;
  }
  return implementation.backend == Backend::emulator ? workload.emulated_answers
                                                     : known_answer_count;
}

size_t pool_size(const Configuration& configuration, const Settings& settings) {
  return std::min(configuration.batch,
                  settings.pool.value_or(configuration.implementation->workload->pool));
}

Bench::Bench(Backend backend, const Settings& settings)
    : backend_(backend),
      settings_(settings),
      device_(backend == Backend::cuda ? open_card(settings.device) : open_host_device(backend)) {
  if (backend == Backend::cuda) {
    const DeviceFacts card = describe_cards().at(settings.device);
    sensors_.emplace(*card.pci_address);
    rated_mhz_ = *card.sm_clock_mhz;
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
    const auto latest = replay(*device_, *configuration.implementation, records,
                               [&](std::vector<Launch>& launches) {
                                 shape(configuration, path, launches, 1);
                                 has_paths = path_taken(launches).has_value();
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
    return run_on_path(configuration, purpose, settings_.path);
  }
  Measurement measurement;
  for (const std::optional<Path> path : paths_checked()) {
    measurement = run_on_path(configuration, purpose, path);
    if (measurement.status != Status::ok || !measurement.path) {
      break;
    }
  }
  return measurement;
}

Measurement Bench::run_on_path(const Configuration& configuration, Purpose purpose,
                               std::optional<Path> path) {
  const Implementation& implementation = *configuration.implementation;
  const size_t distinct = pool_size(configuration, settings_);
  // A plug-in's stage knows only the timed stream, and the reference has no stages to overlap.
  const size_t slices = implementation.has_shapes()
                            ? settings_.slices.value_or(choose_slices(*device_, configuration))
                            : 1;
  Measurement measurement;
  try {
    Trial trial(*device_, implementation, pool(*implementation.workload, distinct), distinct,
                configuration.batch, slices);
    std::vector<Launch>& launches = trial.launches();
    shape(configuration, path, launches, trial.job().slices.size());
    for (Slice& slice : trial.job().slices) {
      follow(launches, slice.launches);
    }
    measurement.stages = describe_stages(implementation, trial.job().slices.front());
    measurement.path = path_taken(launches);
    if (implementation.has_shapes()) {
      measurement.slices = trial.job().slices.size();
    }
    if (backend_ != Backend::cpu) {
      measurement.device_bytes = trial.device_bytes();
    }
    if (const auto method = std::ranges::find_if(launches, &Launch::holds_method);
        method != launches.end()) {
      measurement.shape = method->shape;
    }

    if (implementation.workload->kem) {
      measurement.kat_passed = false;
      pass_known_answers(implementation, launches);
      measurement.kat_passed = true;
    }
    // These two warm a card up, and are the emulator's two thread orders.
    run_untimed(trial, 2);
    if (purpose == Purpose::profile) {
      run_or_throw(trial, Clock::profiler, !settings_.warm);
    } else if (purpose == Purpose::measure) {
      if (backend_ == Backend::emulator) {
        run_untimed(trial, settings_.stopping.min_samples);
      } else {
        sample(trial, measurement);
        if (const std::optional<double> joules = joules_of_run(trial)) {
          measurement.joules_per_op = *joules / static_cast<double>(configuration.batch);
        }
      }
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

void Bench::shape(const Configuration& configuration, std::optional<Path> path,
                  std::vector<Launch>& launches, size_t slices) {
  if (!configuration.implementation->has_shapes()) {
    return;
  }
  choose_paths(*device_, launches, path, slices);
  choose_shapes(*device_, launches, configuration.grid, configuration.block);
  if (slices > 1 && configuration.grid.is_auto()) {
    leave_room(*device_, launches);
  }
}

std::vector<StageMeasurement> Bench::describe_stages(const Implementation& implementation,
                                                     const Slice& slice) {
  std::vector<StageMeasurement> stages;
  if (!slice.copies_in.empty()) {
    stages.push_back({.name = "copy-in"});
  }
  for (const Launch& launch : slice.launches) {
    StageMeasurement& stage = stages.emplace_back(StageMeasurement{.name = launch.name});
    if (implementation.has_shapes()) {
      stage.shape = launch.shape;
      stage.registers = device_->prepare(launch.kernel, launch.shape.block).registers;
      stage.shared_bytes = launch.kernel.traits.shared_bytes(launch.shape.block);
    }
  }
  if (!slice.copies_out.empty()) {
    stages.push_back({.name = "copy-out"});
  }
  return stages;
}

void Bench::pass_known_answers(const Implementation& implementation,
                               const std::vector<Launch>& timed) {
  const std::string& scheme = implementation.workload->scheme;
  if (!known_answers_.contains(scheme)) {
    known_answers_[scheme] = make_known_answers(scheme);
  }
  const KnownAnswers& answers = known_answers_[scheme];
  if (!answers.match_published_digest) {
    throw WrongOutput("the reference's known answers do not have the published digest");
  }
  const auto records = std::span(answers.records).first(known_answers_replayed(implementation));
  const auto verdicts = replay(*device_, implementation, records,
                               [&](std::vector<Launch>& launches) { follow(timed, launches); });
  for (size_t count = 0; count < verdicts.size(); ++count) {
    if (const auto& verdict = verdicts[count]) {
      throw WrongOutput(fmt::format("known answer {}: {}", count, *verdict));
    }
  }
}

/// The measurement gets its times only once every run has passed.
void Bench::sample(Trial& trial, Measurement& measurement) const {
  const auto start = std::chrono::steady_clock::now();
  const auto wall_s = [&] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  Samples samples;
  auto watch = sensors_ ? std::optional(ClockWatch(*sensors_, rated_mhz_)) : std::nullopt;
  while (!samples.are_enough(settings_.stopping, wall_s())) {
    samples.add(run_or_throw(trial, Clock::whole_job, !settings_.warm).front());
    if (watch) {
      watch->look();
    }
  }

  std::vector<Samples> by_stage(measurement.stages.size());
  if (by_stage.size() == 1) {
    by_stage.front() = samples;
  }
  for (int run = 0; by_stage.size() > 1 && run < stage_runs; ++run) {
    const std::vector<double> times_ns = run_or_throw(trial, Clock::each_stage, !settings_.warm);
    for (size_t i = 0; i < by_stage.size(); ++i) {
      by_stage[i].add(times_ns.at(i));
    }
  }
  for (size_t i = 0; i < by_stage.size(); ++i) {
    measurement.stages[i].median_ns = by_stage[i].median_ns();
  }
  measurement.samples = std::move(samples);
  if (watch) {
    measurement.sm_clock_mhz = watch->median_mhz();
    measurement.throttled = watch->throttled();
  }
}

/// Checking would be counted too, so these runs go back to back, and the last is checked.
std::optional<double> Bench::joules_of_run(Trial& trial) const {
  if (!settings_.energy || !sensors_ || !sensors_->energy_joules()) {
    return std::nullopt;
  }
  trial.poison();
  const auto run = [&] {
    device_->run(trial.job(), Clock::whole_job);
    heartbeat();
  };
  const std::optional<double> joules = measure_joules(*sensors_, run, energy_window);
  if (const auto fault = trial.find_fault()) {
    throw WrongOutput(*fault);
  }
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
