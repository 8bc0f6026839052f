// Takes a configuration through planning, scheduling, the checker and the timer, on one device.
#pragma once

#include <map>
#include <memory>
#include <random>

#include "harness/check/checker.hpp"
#include "harness/measure/measurement.hpp"
#include "harness/measure/sensors.hpp"
#include "harness/measure/timer/timer.hpp"
#include "harness/select/configurations.hpp"
#include "kat/known_answers.hpp"

namespace pqbench {

enum class Purpose : uint8_t {
  measure,
  repeat,   ///< A further round of samples, of a configuration that has been measured.
  trial,    ///< The same, but the batch's memory is kept for a next trial that it suits.
  check,    ///< The same checks, untimed, on as few runs as they need. A GPU checks both paths.
  profile,  ///< The checks, the stages' times, and then one run that a profiler sees.
};

class Bench {
 public:
  /// Opens the device, so it belongs in a worker process.
  Bench(Backend backend, const Settings& settings, const Peaks& peaks = {});

  /// Throws DeviceError after a fault, when the process can do no more.
  Measurement run(const Configuration& configuration, Purpose purpose);

  /// For each record, what was wrong, if anything. Throws Unsupported, or DeviceError.
  std::vector<std::optional<std::string>> replay_records(const Configuration& configuration,
                                                         std::span<const Record> records);

  [[nodiscard]] DeviceModel& device_model() { return device_->executor(); }

 private:
  /// A batch in the device's memory.
  struct Loaded {
    Loaded(const Implementation* of, Implementation bound, size_t slice_count)
        : original(of), implementation(std::move(bound)), slices(slice_count) {}

    const Implementation* original;
    Implementation implementation;
    size_t slices;
    std::optional<Checker> checker;
  };

  /// With a plug-in's launch bound into its planner.
  [[nodiscard]] Implementation bound(const Configuration& configuration) const;
  Loaded& load(const Configuration& configuration, size_t slices, Purpose purpose);
  Schedule schedule_for(const Plan& plan, const Overrides& given);
  void run_loaded(const Configuration& configuration, Purpose purpose, std::optional<Path> path,
                  Measurement& measurement);
  [[nodiscard]] std::vector<std::optional<Path>> paths_checked() const;
  Measurement check_on_each_path(const Configuration& configuration);
  Measurement run_on_path(const Configuration& configuration, Purpose purpose,
                          std::optional<Path> path);
  [[nodiscard]] Overrides overrides(const Configuration& configuration,
                                    std::optional<Path> path) const;
  void describe(const Implementation& implementation, const Job& job, Measurement& measurement);
  [[nodiscard]] Dump dump_of(const Configuration& configuration) const;
  void pass_known_answers(const Implementation& implementation, const Schedule& timed, Dump& dump);
  void time(const Implementation& implementation, Checker& checker, const Job& job, Purpose purpose,
            Dump& dump, Measurement& measurement);
  const std::optional<Counts>& counts(const Implementation& implementation);
  const Dataset& pool(const Implementation& implementation, size_t count);

  Backend backend_;
  Settings settings_;
  Peaks peaks_;
  std::unique_ptr<Device> device_;
  std::unique_ptr<Timer> timer_;
  std::optional<Sensors> sensors_;  ///< A GPU's.
  DeviceFacts gpu_{};
  std::optional<Loaded> loaded_;
  std::map<std::string, KnownAnswers> known_answers_;
  std::map<const Implementation*, std::optional<Counts>> counts_;
  std::map<const Workload*, Dataset> pools_;
  std::mt19937_64 random_;  ///< For fresh inputs.
};

/// A Bench for each back end that a run meets, opened when it is first needed.
class Benches {
 public:
  explicit Benches(const Settings& settings, const Peaks& peaks = {})
      : settings_(settings), peaks_(peaks) {}

  Bench& of(const Configuration& configuration) {
    const Backend backend = configuration.implementation->backend;
    return benches_.try_emplace(backend, backend, settings_, peaks_).first->second;
  }

 private:
  const Settings& settings_;
  Peaks peaks_;
  std::map<Backend, Bench> benches_;
};

/// How many known answers the implementation replays before anything else.
size_t known_answers_replayed(const Implementation& implementation);

/// How many distinct inputs the configuration's batch holds.
size_t pool_size(const Configuration& configuration, const Settings& settings);

/// Whether the work varies with the input, and the batch holds too few to show how much.
bool has_few_inputs(const Configuration& configuration, const Settings& settings);

}  // namespace pqbench
