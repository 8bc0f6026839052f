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

/// `0`, `64`, `0:1024:256` or `1:64k:x4`, with none above `most`.
std::vector<size_t> parse_lengths(std::string_view text, size_t most);

/// Refuses a comma list that is more likely a number with thousands separators: 1,024, whose second
/// value would start with a zero, and if `may_be_large` 65,536, which would be a round size.
void refuse_thousands(std::string_view list, bool may_be_large);

/// `65536`, `64k`, `1.5M`, `1e6` or `2^16`. k, M and G are powers of 1,024, in either case.
uint64_t parse_whole_number(std::string_view text, uint64_t least, uint64_t most);

/// Finite, and not negative. It takes no k or M, since a time of `1m` would read as a minute.
double parse_real_number(std::string_view text);

/// The pieces between separators, trimmed.
std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace pqbench
