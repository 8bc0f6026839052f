// What the user named that selects nothing, and why.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/select/configurations.hpp"

namespace pqbench {

/// How a command chooses among the implementations.
struct Chooser {
  Selector select;
  Omitted omitted;
  /// For `verify PATH`: whether the files have a case for it.
  std::function<bool(const Implementation&)> has_cases = [](const Implementation&) { return true; };
};

/// A line for each plug-in, value or setting that has no effect. If nothing at all is selected,
/// every value would have one, so only the plug-ins do.
std::vector<std::string> find_omissions(const Request& request, const Chooser& chooser);

}  // namespace pqbench
