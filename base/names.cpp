#include "base/names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace pqbench {
namespace {

std::string normalise(std::string_view name) {
  std::string normal;
  for (const unsigned char c : name) {
    if (c == '*' || c == '?' || (std::ispunct(c) == 0 && std::isspace(c) == 0)) {
      normal += static_cast<char>(std::tolower(c));
    }
  }
  return normal;
}

/// Levenshtein's.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t best =
          std::min({row[j] + 1, row[j - 1] + 1, diagonal + (c == b[j - 1] ? 0 : 1)});
      diagonal = std::exchange(row[j], best);
    }
  }
  return row.back();
}

}  // namespace

bool name_matches(std::string_view pattern, std::string_view name) {
  return fnmatch(normalise(pattern).c_str(), normalise(name).c_str(), 0) == 0;
}

std::string unknown_name_message(std::string_view kind, std::string_view typed,
                                 const std::vector<std::string>& known) {
  typed = typed.substr(0, 60);
  const std::string normal = normalise(typed);
  size_t least = std::max<size_t>(2, normal.size() / 3);
  std::vector<std::string> nearest;
  for (const std::string& name : known) {
    const std::string candidate = normalise(name);
    const bool is_part = normal.size() > 2 && candidate.find(normal) != std::string::npos;
    const size_t distance = is_part ? 1 : edit_distance(normal, candidate);
    if (distance < least) {
      least = distance;
      nearest.clear();
    }
    if (distance == least) {
      nearest.push_back(name);
    }
  }
  if (nearest.empty()) {
    return fmt::format("unknown {} '{}'; choose from {}", kind, typed, fmt::join(known, ", "));
  }
  return fmt::format("unknown {} '{}'; did you mean {}?", kind, typed, fmt::join(nearest, " or "));
}

}  // namespace pqbench
