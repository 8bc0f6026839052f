// Verifies and times configurations on one device.
#pragma once

#include <map>
#include <memory>

#include "harness/check/trial.hpp"
#include "harness/measure/measurement.hpp"
#include "harness/measure/sensors.hpp"
#include "harness/select/configurations.hpp"
#include "kat/known_answers.hpp"

namespace pqbench {

enum class Purpose : uint8_t {
  measure,
  check,    ///< The same checks, untimed, on as few runs as they need. A card checks both paths.
  profile,  ///< The checks, and then one run that a profiler sees.
};

class Bench {
 public:
  /// Opens the device, so it belongs in a worker process.
  Bench(Backend backend, const Settings& settings);

  /// Throws DeviceError after a fault, when the process can do no more.
  Measurement run(const Configuration& configuration, Purpose purpose);

  /// For each record, what was wrong, if anything. Throws Unsupported, or DeviceError.
  std::vector<std::optional<std::string>> replay_records(const Configuration& configuration,
                                                         std::span<const Record> records);

 private:
  [[nodiscard]] std::vector<std::optional<Path>> paths_checked() const;
  Measurement run_on_path(const Configuration& configuration, Purpose purpose,
                          std::optional<Path> path);
  void shape(const Configuration& configuration, std::optional<Path> path,
             std::vector<Launch>& launches, size_t slices);
  std::vector<StageMeasurement> describe_stages(const Implementation& implementation,
                                                const Slice& slice);
  void pass_known_answers(const Implementation& implementation, const std::vector<Launch>& timed);
  void sample(Trial& trial, Measurement& measurement) const;
  [[nodiscard]] std::optional<double> joules_of_run(Trial& trial) const;
  const std::optional<Counts>& counts(const Implementation& implementation);
  const Dataset& pool(const Workload& workload, size_t count);

  Backend backend_;
  Settings settings_;
  std::unique_ptr<Device> device_;
  std::optional<Sensors> sensors_;  ///< A card's.
  unsigned rated_mhz_ = 0;
  std::map<std::string, KnownAnswers> known_answers_;
  std::map<const Implementation*, std::optional<Counts>> counts_;
  Dataset pool_;  ///< The last workload's: a sweep takes workloads in turn.
};

/// A Bench for each back end that a run meets, opened when it is first needed.
class Benches {
 public:
  explicit Benches(const Settings& settings) : settings_(settings) {}

  Bench& of(const Configuration& configuration) {
    const Backend backend = configuration.implementation->backend;
    return benches_.try_emplace(backend, backend, settings_).first->second;
  }

 private:
  const Settings& settings_;
  std::map<Backend, Bench> benches_;
};

/// How many known answers the implementation replays before anything else.
size_t known_answers_replayed(const Implementation& implementation);

/// How many distinct inputs the configuration's batch holds.
size_t pool_size(const Configuration& configuration, const Settings& settings);

}  // namespace pqbench
