#pragma once

#include <stdexcept>
#include <string>

namespace pqbench::fuzz {

/// Each program defines it. It may refuse the input with a UsageError; all else is a finding.
void read(const std::string& input);

inline void require(bool holds, const char* claim) {
  if (!holds) {
    throw std::logic_error(std::string("it is not so that ") + claim);
  }
}

}  // namespace pqbench::fuzz
