// What holds for a whole run. Each setting is a flag and a config key under the same name.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "harness/timing.hpp"
#include "kernels/hw/kernel.hpp"

namespace pqbench {

struct Settings {
  static constexpr size_t whole_batch = SIZE_MAX;

  std::optional<Backend> backend;  ///< Empty: `cuda`, or `cpu` where there is no card.
  unsigned device = 0;
  uint64_t seed = 0;
  std::optional<size_t> pool;  ///< Empty: the workload's own.
  double hang_limit_s = 60;
  StoppingRule stopping;
  bool warm = false;

  /// Throws UsageError for a value that the setting cannot take.
  void set(std::string_view name, std::string_view value);
};

struct Setting {
  /// The commands that take it. Each takes those of the ones before it too.
  enum class From : uint8_t { list, verify, sweep };

  const char* name;
  const char* value_name;  ///< Null for a switch.
  const char* help;
  From from;
  void (*apply)(Settings&, std::string_view);
};

extern const std::array<Setting, 10> setting_table;

}  // namespace pqbench
