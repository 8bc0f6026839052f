// Whether the rows of two documents may stand in one file. Each finding reads like
// `another GPU (name: "A100", not "H100")`, with `theirs` first.
#pragma once

#include <string>
#include <vector>

#include "base/json.hpp"

namespace pqbench {

/// In GPU, build or seed. Two GPUs of one model, under one driver, count as the same.
std::vector<std::string> origin_differences(const Json& theirs, const Json& ours);

/// In the configurations that the whole sweep selects, or the settings that they are measured by.
std::vector<std::string> sweep_differences(const Json& theirs, const Json& ours);

}  // namespace pqbench
