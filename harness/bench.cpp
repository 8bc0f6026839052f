#include "harness/bench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "harness/counts.hpp"
#include "harness/replay.hpp"
#include "harness/shapes.hpp"
#include "kernels/hw/errors.hpp"

namespace pqbench {
namespace {

/// Runs with an event between stages. They are apart from the samples, since events cost time.
constexpr int stage_runs = 3;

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
      device_(backend == Backend::cuda ? open_card(settings.device) : open_host_device(backend)) {}

std::vector<std::optional<std::string>> Bench::replay_records(const Configuration& configuration,
                                                              std::span<const Record> records) {
  return replay(*device_, *configuration.implementation, records,
                [&](std::vector<Launch>& launches) { shape(configuration, launches); });
}

Measurement Bench::run(const Configuration& configuration, bool sampled) {
  const Implementation& implementation = *configuration.implementation;
  const size_t distinct = pool_size(configuration, settings_);
  Measurement measurement;
  try {
    Trial trial(*device_, implementation, pool(*implementation.workload, distinct), distinct,
                configuration.batch);
    std::vector<Launch>& launches = trial.job().launches;
    shape(configuration, launches);
    measurement.stages = describe_stages(implementation, trial.job());
    if (backend_ != Backend::cpu) {
      measurement.device_bytes = trial.device_bytes();
    }
    if (const auto method = std::ranges::find_if(launches, &Launch::holds_method);
        method != launches.end()) {
      measurement.shape = method->shape;
    }

    if (implementation.workload->kem) {
      measurement.kat_passed = false;
      pass_known_answers(implementation, trial.job());
      measurement.kat_passed = true;
    }
    // These two warm a card up, and are the emulator's two thread orders.
    run_untimed(trial, 2);
    if (sampled && backend_ == Backend::emulator) {
      run_untimed(trial, settings_.stopping.min_samples);
    } else if (sampled) {
      sample(trial, measurement);
    }
    if (sampled) {
      measurement.counts = counts(implementation);
    }
  } catch (const WrongOutput& error) {
    measurement.status = Status::incorrect;
    measurement.reason = error.what();
  } catch (const Unsupported& error) {
    return {.status = Status::unsupported, .reason = error.what()};
  } catch (const std::bad_alloc&) {
    return {.status = Status::unsupported, .reason = "the host ran out of memory"};
  }
  return measurement;
}

void Bench::shape(const Configuration& configuration, std::vector<Launch>& launches) {
  if (configuration.implementation->has_shapes()) {
    choose_shapes(*device_, launches, configuration.grid, configuration.block);
  }
}

std::vector<StageMeasurement> Bench::describe_stages(const Implementation& implementation,
                                                     const Job& job) {
  std::vector<StageMeasurement> stages;
  if (!job.copies_in.empty()) {
    stages.push_back({.name = "copy-in"});
  }
  for (const Launch& launch : job.launches) {
    StageMeasurement& stage = stages.emplace_back(StageMeasurement{.name = launch.name});
    if (implementation.has_shapes()) {
      stage.shape = launch.shape;
      stage.registers = device_->prepare(launch.kernel, launch.shape.block).registers;
      stage.shared_bytes = launch.kernel.traits.shared_bytes(launch.shape.block);
    }
  }
  if (!job.copies_out.empty()) {
    stages.push_back({.name = "copy-out"});
  }
  return stages;
}

void Bench::pass_known_answers(const Implementation& implementation, const Job& timed) {
  const std::string& scheme = implementation.workload->scheme;
  if (!known_answers_.contains(scheme)) {
    known_answers_[scheme] = make_known_answers(scheme);
  }
  const KnownAnswers& answers = known_answers_[scheme];
  if (!answers.match_published_digest) {
    throw WrongOutput("the reference's known answers do not have the published digest");
  }
  const auto records = std::span(answers.records).first(known_answers_replayed(implementation));
  const auto verdicts =
      replay(*device_, implementation, records, [&](std::vector<Launch>& launches) {
        for (size_t i = 0; i < launches.size(); ++i) {
          launches[i].shape = timed.launches.at(i).shape;
        }
      });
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
  while (!samples.are_enough(settings_.stopping, wall_s())) {
    samples.add(run_or_throw(trial, Clock::whole_job, !settings_.warm).front());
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
