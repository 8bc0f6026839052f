#include "harness/select/numbers.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "base/errors.hpp"
#include "base/names.hpp"
#include "base/text.hpp"

namespace pqbench {
namespace {

/// Far beyond any memory, and small enough that no size computed from it overflows.
constexpr uint64_t max_amount = uint64_t{1} << 40;

template <class Number>
bool read_all(std::string_view text, Number& value) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end();
}

Amount parse_amount(std::string_view text, bool allow_sm) {
  const bool per_sm =
      allow_sm && text.size() > 2 && name_matches("sm", text.substr(text.size() - 2));
  return {parse_whole_number(text.substr(0, text.size() - (per_sm ? 2 : 0)), 1, max_amount),
          per_sm};
}

}  // namespace

void check_mentions(size_t count) {
  constexpr size_t max_mentions = 10 * max_configurations;
  if (count > max_mentions) {
    throw UsageError(fmt::format("over {} configurations, counting repeats", max_mentions));
  }
}

std::string Amount::text() const {
  return is_auto() ? "auto" : fmt::format("{}{}", number, per_sm ? "sm" : "");
}

std::vector<Amount> parse_amounts(std::string_view text, bool allow_sm) {
  if (name_matches("auto", text)) {
    return {Amount{}};
  }
  const std::vector<std::string_view> parts = split(text, ':');
  if (parts.size() > 3) {
    throw UsageError(
        fmt::format("'{:.60}' is not a range: write FIRST:LAST:STEP or FIRST:LAST:xFACTOR", text));
  }
  const Amount first = parse_amount(parts[0], allow_sm);
  const Amount last = parts.size() > 1 ? parse_amount(parts[1], allow_sm) : first;
  const bool multiplies =
      parts.size() == 3 && (parts[2].starts_with('x') || parts[2].starts_with('X'));
  Amount step{1};
  if (parts.size() == 3) {
    step = multiplies ? Amount{parse_whole_number(parts[2].substr(1), 2, 1 << 20)}
                      : parse_amount(parts[2], first.per_sm);
  }
  if (first.per_sm != last.per_sm) {
    throw UsageError(fmt::format("the range '{}' counts SMs at one end only", text));
  }
  if (first.number > last.number) {
    throw UsageError(fmt::format("the range '{}' ends before it starts", text));
  }
  std::vector<Amount> amounts;
  for (size_t n = first.number; n <= last.number;
       n = multiplies ? n * step.number : n + step.number) {
    if (amounts.size() == max_configurations) {
      throw UsageError(fmt::format("the range '{}' has over {} values", text, max_configurations));
    }
    amounts.push_back({n, first.per_sm});
  }
  return amounts;
}

uint64_t parse_whole_number(std::string_view text, uint64_t least, uint64_t most) {
  uint64_t value = 0;
  if (!read_all(text, value) || value < least || value > most) {
    throw UsageError(
        fmt::format("'{:.60}' is not a whole number from {} to {}", text, least, most));
  }
  return value;
}

double parse_real_number(std::string_view text) {
  double value = 0;
  if (!read_all(text, value) || !std::isfinite(value) || value < 0) {
    throw UsageError(fmt::format("'{:.60}' is not a number from 0 up", text));
  }
  return value;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    pieces.push_back(trim(text.substr(start, end - start)));
    start = end + 1;
  }
  return pieces;
}

}  // namespace pqbench
