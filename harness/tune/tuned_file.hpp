// The file that `tune` writes, and that `sweep` and `profile` take their schedules from.
#pragma once

#include <span>

#include "harness/select/config.hpp"
#include "harness/tune/search.hpp"

namespace pqbench {

/// `device` is a result file's.
Json start_tuned_file(const Json& device);
Json tuned_entry(const Timed& winner, double rules_ns);

/// The files of configs/tuned/, built in.
std::span<const Preset> built_in_tunings();

/// Gives its tuned schedule to each configuration that has one, and whose schedule the user has
/// left open. The file is `settings.tuned`, or else the built-in one for this model of GPU. Gives
/// what the user should be told. Throws UsageError if the file cannot be read.
std::vector<std::string> apply_tuning(std::vector<Configuration>& configurations,
                                      const Settings& settings, const Json& device,
                                      std::span<const Preset> built_in = built_in_tunings());

}  // namespace pqbench
