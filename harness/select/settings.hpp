// What holds for a whole run. Each setting is a flag and a config key under the same name.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "harness/measure/peaks.hpp"
#include "harness/measure/samples.hpp"
#include "kernels/hw/kernel.hpp"

namespace pqbench {

/// Whether a stage gives each sponge a warp, or a thread.
enum class Path : uint8_t { latency, throughput };

const char* path_name(Path path);

struct Settings {
  static constexpr size_t whole_batch = SIZE_MAX;

  std::optional<Backend> backend;  ///< Empty: `cuda`, or `cpu` where there is no card.
  unsigned device = 0;
  uint64_t seed = 0;
  std::optional<size_t> pool;  ///< Empty: the workload's own.
  double hang_limit_s = 60;
  StoppingRule stopping;
  bool warm = false;
  bool energy = false;
  std::optional<Path> path;      ///< Empty: what suits each stage's share of the batch.
  std::optional<size_t> slices;  ///< Empty: what suits the workload and the batch.
  Ceilings ceilings;             ///< No setting, but the run's own card's, once measured.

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
  void (*apply)(Settings&, std::string_view);
};

extern const std::array<Setting, 13> setting_table;

}  // namespace pqbench
