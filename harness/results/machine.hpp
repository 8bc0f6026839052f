// The back end to run on, and the `device` and `build` objects of a result file.
#pragma once

#include <nlohmann/json.hpp>

#include "base/json.hpp"
#include "harness/measure/limits/peaks.hpp"
#include "harness/select/settings.hpp"

namespace pqbench {

struct Machine {
  Backend backend;
  Json device;
  bool fell_back = false;    ///< No back end was named, and there is no GPU.
  bool lacks_clock = false;  ///< A full survey found no NVML for the GPU.
  bool lacks_energy = false;
  bool runs_ptx = false;
};

/// A full survey of a GPU also measures its peaks and tries its sensors.
enum class Survey : uint8_t { brief, full };

/// Tries the device in a worker. Throws DeviceError if it is unusable, or UsageError if `--device`
/// names no GPU.
Machine find_machine(const Settings& settings, Survey survey = Survey::brief);

/// Those of a result file's `device`.
Peaks peaks_of(const Json& device);

/// Likewise. Empty if it is no GPU.
std::optional<size_t> gpu_memory_of(const Json& device);

/// Every GPU, asked in a worker. Throws DeviceError if the driver is unusable.
Json gpu_list();

Json processor_fields();
Json build_fields();

}  // namespace pqbench
