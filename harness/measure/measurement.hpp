// What running one configuration finds.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/measure/limits/peaks.hpp"
#include "harness/measure/samples.hpp"
#include "harness/select/launch.hpp"
#include "runtime/schedule.hpp"

namespace pqbench {

enum class Status : uint8_t { ok, incorrect, unsupported, failed };

struct StageMeasurement {
  std::string name;
  StageKind kind = StageKind::other;
  Unit unit = Unit::unknown;
  std::optional<Shape> shape{};  ///< Empty for copies and for the reference.
  std::optional<unsigned> registers{};
  std::optional<size_t> shared_bytes{};
  std::optional<double> median_ns{};
};

/// The arithmetic in one item, as the kernel's own source does it.
struct Counts {
  double modular_multiplications;
  double modular_additions;
  double matrix_multiplications;
  double mma_calls;
};

struct Measurement {
  Status status = Status::ok;
  std::optional<std::string> reason{};
  std::optional<bool> kat_passed{};
  std::optional<Shape> shape{};  ///< Of the stage that holds the method.
  std::optional<size_t> device_bytes{};
  Samples samples{};                ///< None unless the status is `ok` and the back end is timed.
  std::optional<double> host_ns{};  ///< The median wall time, as a caller sees it.
  std::optional<bool> is_held{};    ///< Whether the samples leave out the host's time.
  std::vector<StageMeasurement> stages{};
  std::optional<Counts> counts{};
  std::optional<Schedule> schedule{};  ///< Empty for the reference and for plug-ins.
  Launch launch{};                     ///< Of a plug-in that has options.
  std::optional<std::string> gpu_uuid{};
  std::optional<Limit> limit{};
  std::optional<unsigned> sm_clock_mhz{};
  std::optional<bool> throttled{};
  std::optional<double> joules_per_op{};

  [[nodiscard]] std::optional<std::string> schedule_text() const {
    if (schedule) {
      return schedule->text();
    }
    return launch.empty() ? std::nullopt : std::optional(launch_text(launch));
  }
};

}  // namespace pqbench
