// What a caller may choose of a plug-in's launch: its grid, its block and its own parameters.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pqbench {

/// Values by name, `grid` and `block` among them. It stands in a plug-in's rows for a schedule.
using Launch = std::map<std::string, uint32_t>;

/// "block=128 grid=264 unroll=4".
std::string launch_text(const Launch& launch);

/// Reads that back. Throws UsageError.
Launch parse_launch(std::string_view text);

struct LaunchOptions {
  struct Shapes {
    unsigned default_block;
    unsigned block_multiple;
    unsigned max_block;
    unsigned threads_per_item;
  };

  struct Parameter {
    std::string name;
    std::vector<uint32_t> values;  ///< The first is the default.
  };

  std::optional<Shapes> shapes{};
  std::vector<Parameter> parameters{};

  [[nodiscard]] bool empty() const { return !shapes && parameters.empty(); }

  /// Null if there is none of this name.
  [[nodiscard]] const Parameter* find(const std::string& name) const;

  /// Adds the defaults for so many items. Throws Unsupported for a name or a value that is not one
  /// of the options.
  [[nodiscard]] Launch complete(Launch given, size_t count) const;
};

}  // namespace pqbench
