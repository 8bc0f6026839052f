// The values of numeric axes and settings. Failures are UsageErrors that give the cause alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pqbench {

/// The most configurations in a sweep, and so the most values in a range.
inline constexpr size_t max_configurations = 100'000;

/// Refuses ten times as many counting repeats. A few characters can name many configurations, so
/// this is what bounds the time and memory that expanding a sweep takes.
void check_mentions(size_t count);

/// One value of `batch`, `grid` or `block`.
struct Amount {
  size_t number = 0;  ///< 0 for `auto`.
  bool per_sm = false;

  [[nodiscard]] bool is_auto() const { return number == 0; }
  [[nodiscard]] std::string text() const;
  auto operator<=>(const Amount&) const = default;
};

/// `auto`, `64`, `68:272:68` or `64:65536:x4`; and `2sm` or `1sm:8sm:x2` if `allow_sm`.
std::vector<Amount> parse_amounts(std::string_view text, bool allow_sm);

uint64_t parse_whole_number(std::string_view text, uint64_t least, uint64_t most);

/// Finite, and not negative.
double parse_real_number(std::string_view text);

/// The pieces between separators, trimmed.
std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace pqbench
