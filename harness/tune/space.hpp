// The schedules of one configuration, as knobs that are turned one at a time. A schedule is its
// text here, so that a plug-in's launch is one too.
#pragma once

#include <string>
#include <vector>

#include "harness/select/configurations.hpp"

namespace pqbench {

/// What the rules choose for this device. Throws Unsupported.
std::string schedule_by_rules(const Configuration& configuration, DeviceModel& device);

/// The rest take the configuration's `tuned` schedule.
size_t knob_count(const Configuration& configuration);

/// The other settings of one knob that the device can run.
std::vector<std::string> alternatives(const Configuration& configuration, size_t knob,
                                      DeviceModel& device);

/// Throws UsageError or Unsupported if the implementation cannot take it at this batch.
void check_tuned(const Configuration& configuration);

}  // namespace pqbench
