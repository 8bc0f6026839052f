// Running an implementation on given records: known answers, or the cases of a vector file.
#pragma once

#include <functional>

#include "harness/check/checker.hpp"

namespace pqbench {

using Scheduler = std::function<Schedule(const Plan&)>;

/// For each record, what was wrong, if anything. Under `keys=shared` they run a key at a time.
std::vector<std::optional<std::string>> replay(Device& device, const Implementation& implementation,
                                               std::span<const Record> records,
                                               const Scheduler& scheduler, Dump& dump);

}  // namespace pqbench
