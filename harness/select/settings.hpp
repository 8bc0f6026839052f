// What holds for a whole run. Each setting is a flag and a config key under the same name.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "harness/measure/samples.hpp"
#include "runtime/generations.hpp"
#include "runtime/rules.hpp"

namespace pqbench {

const char* path_name(Path path);

/// From `sm_86`, `86` or `8.6`. Throws UsageError.
const Generation& parse_generation(std::string_view text);

struct Settings {
  static constexpr size_t whole_batch = SIZE_MAX;
  static constexpr size_t most_slices = 1024;

  std::optional<Backend> backend{};  ///< Empty: `cuda`, or `cpu` where there is no GPU.
  unsigned device = 0;
  const Generation* generation = nullptr;  ///< That the emulator poses as.
  uint64_t seed = 0;
  std::optional<size_t> pool{};  ///< Empty: the workload's own.
  double hang_limit_s = 60;
  StoppingRule stopping{};
  size_t rounds = 1;
  bool keeps_samples = false;
  std::optional<std::string> dump{};  ///< The folder for wrong items.
  bool warm = false;
  bool energy = false;
  std::optional<Path> path{};      ///< Empty: what suits each stage's share of the batch.
  std::optional<size_t> slices{};  ///< Empty: what suits the workload and the batch.
  /// A file of schedules, or `none`. Empty: the built-in one for this GPU, if there is one.
  std::optional<std::string> tuned{};

  /// Throws UsageError for a value that the setting cannot take.
  void set(std::string_view name, std::string_view value);
};

struct Setting {
  /// The commands that take it. Each takes those of the ones before it too.
  enum class From : uint8_t { list, verify, profile, sweep };

  const char* name;
  const char* value_name;  ///< Null for a switch.
  const char* help;
  From from;
  /// It bears on a measurement, so runs that differ in it cannot be joined.
  bool is_recorded;
  void (*apply)(Settings&, std::string_view);
  Json (*value)(const Settings&);
};

/// The flags, the config keys, `run.settings` and each row's `command` all follow from this.
extern const std::vector<Setting> setting_table;

/// Those that bear on a measurement, as `run.settings` holds them.
Json recorded_settings(const Settings& settings);

/// A flag for each that is not at its default, each after a space: " --seed 7 --warm".
std::string setting_flags(const Settings& settings);

}  // namespace pqbench
