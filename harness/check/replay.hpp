// Running an implementation on given records: known answers, or the cases of a vector file.
#pragma once

#include <functional>

#include "harness/check/trial.hpp"

namespace pqbench {

/// Gives each launch of a job its shape.
using Shaper = std::function<void(std::vector<Launch>&)>;

/// For each record, what was wrong, if anything. Under `keys=shared` they run a key at a time.
std::vector<std::optional<std::string>> replay(Device& device, const Implementation& implementation,
                                               std::span<const Record> records,
                                               const Shaper& shape);

}  // namespace pqbench
