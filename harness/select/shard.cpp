#include "harness/select/shard.hpp"

#include <fmt/format.h>

#include "base/errors.hpp"
#include "harness/select/numbers.hpp"

namespace pqbench {

Shard Shard::parse(std::string_view text) {
  try {
    const std::vector<std::string_view> parts = split(text, '/');
    if (parts.size() != 2) {
      throw UsageError(fmt::format("'{:.60}' has no such form", text));
    }
    const size_t count = parse_whole_number(parts[1], 1, max_configurations);
    return {parse_whole_number(parts[0], 0, count - 1), count};
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("--shard takes K/N, with K counted from 0: {}", error.what()));
  }
}

}  // namespace pqbench
