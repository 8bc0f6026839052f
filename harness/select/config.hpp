// Config files and presets. Failures are UsageErrors that name the file and the line.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "harness/select/request.hpp"

namespace pqbench {

/// `config` is a preset's name or a file's path.
Request read_config(const std::string& config);

/// The same, for a file that has been read.
Request parse_config(TextFile file);

struct Preset {
  std::string_view name;
  std::string_view text;
};

/// The files of configs/, built in.
std::span<const Preset> presets();

}  // namespace pqbench
