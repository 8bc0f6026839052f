#include "harness/measure/bench.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/host.hpp"
#include "base/parallel.hpp"
#include "harness/check/replay.hpp"
#include "harness/measure/counts.hpp"
#include "harness/measure/timed_runs.hpp"
#include "harness/select/axes.hpp"
#include "runtime/rules.hpp"
#include "schemes/signature_fields.hpp"

namespace pqbench {
namespace {

/// Later rounds come back to a workload, so pools are kept until they come to this much.
size_t most_pool_bytes() { return std::min(usable_memory() / 16, size_t{1} << 30); }

constexpr std::chrono::minutes longest_compilation{10};

bool is_further_round(Purpose purpose) {
  return purpose == Purpose::repeat || purpose == Purpose::trial;
}

/// Any pool takes about the mean number of attempts, but a short one only by leaving out the items
/// that take many.
bool lacks_unlucky_items(const Oracle& oracle, size_t pool) {
  return oracle.cost.mean_attempts && pool < oracle.effort.pool;
}

/// How many times the pool's time fresh inputs may honestly take. A batch ends with its unluckiest
/// item. That of a whole pool needs about 6 times the mean attempts, and that of a million 12.
double leeway_for_attempts(const Oracle& oracle, size_t pool) {
  if (!oracle.cost.mean_attempts) {
    return 1;
  }
  return lacks_unlucky_items(oracle, pool) ? 12 : 2;
}

/// A pool of mixed messages has no signature that is nearly right, so a verifier is checked on the
/// timed pool too.
std::vector<Configuration> with_each_pool(const Configuration& configuration) {
  const Implementation& implementation = *configuration.implementation;
  std::vector all{configuration};
  if (!implementation.message_bytes &&
      std::ranges::count(implementation.spec().inputs, field::signature, &Buffer::name) > 0) {
    all.emplace_back(configuration).implementation =
        with_messages(&implementation, usual_message_bytes);
  }
  return all;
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

bool has_few_inputs(const Configuration& configuration, const Settings& settings) {
  return lacks_unlucky_items(configuration.implementation->oracle(),
                             pool_size(configuration, settings));
}

Bench::Bench(Backend backend, const Settings& settings, const Peaks& peaks)
    : backend_(backend),
      settings_(settings),
      peaks_(peaks),
      device_(open_device(backend, settings.device, settings.generation)),
      timer_(backend == Backend::cuda ? make_gpu_timer(*device_) : make_host_timer(*device_)),
      random_(settings.seed) {
  if (backend == Backend::cuda) {
    gpu_ = describe_gpus().at(settings.device);
    sensors_.emplace(gpu_);
  } else if (!settings.path && settings.generation == nullptr) {
    settings_.path = Path::throughput;  // The emulator is slowest at what a warp does together.
  }
}

std::vector<std::optional<Path>> Bench::paths_checked() const {
  if (settings_.path || backend_ != Backend::cuda) {
    return {settings_.path};
  }
  return {all_paths.begin(), all_paths.end()};
}

std::vector<std::optional<std::string>> Bench::replay_records(const Configuration& configuration,
                                                              std::span<const Record> records) {
  std::vector<std::optional<std::string>> verdicts(records.size());
  Dump dump = dump_of(configuration);
  for (const std::optional<Path> path : paths_checked()) {
    bool has_paths = false;
    const auto latest = replay(
        *device_, bound(configuration), records,
        [&](const Plan& plan) {
          Schedule schedule = schedule_for(plan, overrides(configuration, path));
          has_paths = path_of(schedule).has_value();
          return schedule;
        },
        dump);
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
      measurement.gpu_uuid = gpu_.uuid;
    }
    return measurement;
  }
  Measurement measurement;
  for (const Configuration& checked : with_each_pool(configuration)) {
    measurement = check_on_each_path(checked);
    if (measurement.status != Status::ok) {
      if (checked != configuration) {
        measurement.reason = fmt::format("with --{} {}, {}", message_axis.name, usual_message_bytes,
                                         measurement.reason.value_or(""));
      }
      break;
    }
  }
  return measurement;
}

Measurement Bench::check_on_each_path(const Configuration& configuration) {
  Measurement measurement;
  for (const std::optional<Path> path : paths_checked()) {
    measurement = run_on_path(configuration, Purpose::check, path);
    if (measurement.status != Status::ok || !measurement.schedule ||
        !path_of(*measurement.schedule)) {
      break;
    }
  }
  return measurement;
}

Measurement Bench::run_on_path(const Configuration& configuration, Purpose purpose,
                               std::optional<Path> path) {
  Measurement measurement;
  try {
    run_loaded(configuration, purpose, path, measurement);
  } catch (const WrongOutput& error) {
    measurement.status = Status::incorrect;
    measurement.samples = {};
    measurement.host_ns.reset();
    measurement.reason = error.what();
  } catch (const Unsupported& error) {
    const char* blamed = configuration.tuned ? "with the tuned schedule, " : "";
    measurement = {.status = Status::unsupported, .reason = std::string(blamed) + error.what()};
  } catch (const std::bad_alloc&) {
    measurement = {.status = Status::unsupported, .reason = "the host ran out of memory"};
  }
  if (purpose != Purpose::trial || measurement.status != Status::ok) {
    loaded_.reset();
  }
  return measurement;
}

void Bench::run_loaded(const Configuration& configuration, Purpose purpose,
                       std::optional<Path> path, Measurement& measurement) {
  const Implementation& original = *configuration.implementation;
  const DeviceProperties device = device_->executor().properties();
  const Overrides given = overrides(configuration, path);
  std::optional<Schedule> tuned;
  if (original.origin.is_plugin()) {
    measurement.launch = original.launch_options.complete(configuration.launch(device.sm_count),
                                                          configuration.batch);
    if (original.takes_shape()) {
      measurement.shape = {measurement.launch["grid"], measurement.launch["block"]};
    }
  } else if (configuration.tuned) {
    tuned = Schedule::parse(*configuration.tuned);
  }
  const size_t slices = tuned ? tuned->slices
                              : choose_slices(original.spec(), configuration.batch,
                                              original.from_host, device, given);
  Loaded& loaded = load(configuration, slices, purpose);
  const Implementation& implementation = loaded.implementation;
  Checker& checker = *loaded.checker;
  Dump dump = dump_of(configuration);
  checker.dump_to(dump);
  const Schedule by_rules = schedule_for(checker.plan(), given);
  const Job job = checker.job(tuned.value_or(by_rules));
  describe(implementation, job, measurement);
  if (backend_ != Backend::cpu) {
    measurement.device_bytes = checker.device_bytes();
  }
  if (implementation.oracle().kat && !is_further_round(purpose)) {
    measurement.kat_passed = false;
    pass_known_answers(implementation, job.schedule, dump);
    measurement.kat_passed = true;
  }
  if (purpose == Purpose::check || backend_ == Backend::emulator) {
    // The emulator has two orders, and is never timed.
    const size_t runs = 2 + (purpose == Purpose::measure ? settings_.stopping.min_samples : 0);
    for (size_t run = 0; run < runs; ++run) {
      throw_if(checker.run(job.schedule));
    }
  } else {
    time(implementation, checker, job, purpose, dump, measurement);
  }
  if (purpose == Purpose::measure) {
    measurement.counts = counts(original);
  }
}

Implementation Bench::bound(const Configuration& configuration) const {
  Implementation implementation = *configuration.implementation;
  if (implementation.origin.is_plugin()) {
    const unsigned sm_count = device_->executor().properties().sm_count;
    implementation.planner = implementation.planner_for(configuration.launch(sm_count));
  }
  return implementation;
}

Bench::Loaded& Bench::load(const Configuration& configuration, size_t slices, Purpose purpose) {
  const Implementation* original = configuration.implementation;
  if (purpose == Purpose::trial && loaded_ && loaded_->original == original &&
      original->has_schedule() && loaded_->slices == slices &&
      loaded_->checker->plan().batch() == configuration.batch) {
    return *loaded_;
  }
  loaded_.reset();
  Loaded& loaded = loaded_.emplace(original, bound(configuration), slices);
  const size_t distinct = pool_size(configuration, settings_);
  loaded.checker.emplace(*device_, loaded.implementation, pool(*original, distinct), distinct,
                         configuration.batch, slices);
  return loaded;
}

/// The rules look at every kernel, so this is where a driver compiles their PTX.
Schedule Bench::schedule_for(const Plan& plan, const Overrides& given) {
  const std::jthread patience = gpu_.runs_ptx ? keep_beating(longest_compilation) : std::jthread();
  return choose_schedule(plan, device_->executor(), given);
}

Dump Bench::dump_of(const Configuration& configuration) const {
  return {settings_.dump, pqbench::describe(*configuration.implementation)};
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
void Bench::pass_known_answers(const Implementation& implementation, const Schedule& timed,
                               Dump& dump) {
  const std::string& scheme = implementation.spec().scheme;
  if (!known_answers_.contains(scheme)) {
    known_answers_[scheme] = make_known_answers(scheme);
  }
  const KnownAnswers& answers = known_answers_[scheme];
  if (!answers.match_published_digest) {
    throw WrongOutput("the reference's known answers do not have the published digest");
  }
  const auto records = std::span(answers.records).first(known_answers_replayed(implementation));
  const auto verdicts = replay(
      *device_, implementation, records,
      [&](const Plan& /*plan*/) { return Schedule{.stages = timed.stages}; }, dump);
  for (size_t count = 0; count < verdicts.size(); ++count) {
    if (const auto& verdict = verdicts[count]) {
      throw WrongOutput(fmt::format("known answer {}: {}", count, *verdict));
    }
  }
}

void Bench::time(const Implementation& implementation, Checker& checker, const Job& job,
                 Purpose purpose, Dump& dump, Measurement& measurement) {
  const bool is_plugin = implementation.origin.is_plugin();
  const bool is_gpu = backend_ == Backend::cuda;
  // A plug-in is promised two untimed calls on each batch.
  const int warm_up_runs = is_further_round(purpose) && !is_plugin ? 1 : 2;
  TimedRuns runs(*device_, *timer_, checker, job, !settings_.warm, warm_up_runs);
  std::optional<FreshInputs> fresh;
  if (is_plugin || (purpose == Purpose::measure && !implementation.is_reference())) {
    fresh.emplace(*device_, pool(implementation, Mixture::donor_count), job, random_);
  }
  const auto check_streams = [&] {
    if (is_gpu && is_plugin) {
      runs.require_work_in_window(*fresh);
    }
  };
  check_streams();
  if (purpose == Purpose::profile) {
    runs.time_stages(measurement.stages);
    return runs.profile();
  }

  auto watch = sensors_ ? std::optional(ClockWatch(*sensors_, *gpu_.sm_clock_mhz)) : std::nullopt;
  measurement.samples = runs.sample(settings_.stopping, watch ? &*watch : nullptr);
  if (is_gpu) {
    measurement.is_held = timer_->is_held();
    measurement.sm_clock_mhz = watch->median_mhz();
    measurement.throttled = watch->throttled();
  }
  if (timer_->is_held()) {
    check_streams();
  }
  if (is_further_round(purpose)) {
    return;
  }
  if (fresh) {
    runs.require_same_time_on(*fresh, measurement.samples,
                              leeway_for_attempts(implementation.oracle(), checker.pool()), dump);
  }
  measurement.host_ns = is_gpu ? runs.calls().median_ns() : measurement.samples.median_ns();
  if (measurement.stages.size() > 1) {
    runs.time_stages(measurement.stages);
  }
  if (settings_.energy && sensors_ && sensors_->energy_joules()) {
    if (const std::optional<double> joules = runs.joules(*sensors_)) {
      measurement.joules_per_op = *joules / static_cast<double>(job.plan.batch());
    }
  }
}

const std::optional<Counts>& Bench::counts(const Implementation& implementation) {
  if (!counts_.contains(&implementation)) {
    counts_[&implementation] = count_operations(implementation);
  }
  return counts_[&implementation];
}

const Dataset& Bench::pool(const Implementation& implementation, size_t count) {
  const Workload& workload = *implementation.workload;
  if (const auto kept = pools_.find(&workload);
      kept != pools_.end() && kept->second.count >= count) {
    return kept->second;
  }
  pools_.erase(&workload);
  size_t bytes = count * implementation.bytes_moved();
  for (const auto& [other, pool] : pools_) {
    bytes += pool.total_bytes();
  }
  if (bytes > most_pool_bytes()) {
    pools_.clear();
  }
  return pools_[&workload] = make_pool(workload, settings_.seed, count);
}

}  // namespace pqbench
