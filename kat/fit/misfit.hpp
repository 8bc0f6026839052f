// Telling the user which version of a scheme a failed suite is for.
#pragma once

#include "kat/suite.hpp"

namespace pqbench {

/// For a suite that failed as `scheme`. It names a version only if all the cases fit that.
std::optional<std::string> explain_misfit(const Suite& suite, const std::string& scheme);

}  // namespace pqbench
