// Which scheme a suite is for. Versions share names and sizes, so in the end the records decide.
#pragma once

#include "kat/fit/trial.hpp"

namespace pqbench {

/// The schemes with the suite's sizes, likeliest first, and then the first one's other versions.
std::vector<std::string> candidates(const Suite& suite);

/// Throws OtherScheme if the suite is for none here, and UsageError if it is damaged or can test
/// nothing.
void require_known_scheme(const Suite& suite);

/// The reading, under a scheme of `allowed`, with which the reference agrees most. Empty if the
/// suite is for other schemes than those.
std::optional<Reading> choose_reading(const Suite& suite, const std::set<std::string>& allowed);

}  // namespace pqbench
