// The back end to run on, and the `device` and `build` objects of a result file.
#pragma once

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "harness/select/settings.hpp"

namespace pqbench {

struct Machine {
  Backend backend;
  Json device;
  bool fell_back = false;    ///< No back end was named, and there is no card.
  bool lacks_clock = false;  ///< A full survey found no NVML for the card.
  bool lacks_energy = false;
};

/// A full survey of a card also measures its ceilings and tries its sensors.
enum class Survey : uint8_t { brief, full };

/// Tries the device in a worker. Throws DeviceError if it is unusable, or UsageError if `--device`
/// names no card.
Machine find_machine(const Settings& settings, Survey survey = Survey::brief);

/// Those of a result file's `device`.
Ceilings ceilings_of(const Json& device);

/// Every card, asked in a worker. Throws DeviceError if the driver is unusable.
Json card_list();

Json processor_fields();
Json build_fields();

}  // namespace pqbench
