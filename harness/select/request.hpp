// What the user asked for: a config file or preset, with the flags laid over it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/select/axes.hpp"
#include "harness/select/settings.hpp"

namespace pqbench {

/// The text of each axis or setting that was given as a flag.
using Flags = std::map<std::string, std::string>;

struct Request {
  Settings settings;
  std::vector<Selection> selections;  ///< At least one. Their configurations run in turn.
};

/// `config` is a preset's name or a file's path. Throws UsageError.
Request make_request(const std::optional<std::string>& config, const Flags& flags);

}  // namespace pqbench
