#include "harness/select/numbers.hpp"

#include <fmt/format.h>

#include <bit>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>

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

using Whole = std::optional<uint64_t>;

constexpr std::string_view digits = "0123456789";

Whole read_digits(std::string_view text) {
  uint64_t value = 0;
  return read_all(text, value) ? Whole(value) : std::nullopt;
}

/// value * base^exponent, unless that overflows.
Whole times_power(Whole value, Whole base, Whole exponent) {
  if (!value || !base || !exponent || *exponent > 64) {
    return std::nullopt;
  }
  for (uint64_t i = 0; i < *exponent; ++i) {
    if (__builtin_mul_overflow(*value, *base, &*value)) {
      return std::nullopt;
    }
  }
  return value;
}

/// A decimal such as 1.5 times base^exponent, if that is whole. A double would round a seed.
Whole scale(std::string_view decimal, uint64_t base, Whole exponent) {
  std::string figures(decimal);
  size_t places = 0;
  if (const size_t point = figures.find('.'); point != std::string::npos) {
    places = figures.erase(point, 1).size() - point;
  }
  const Whole scaled = times_power(read_digits(figures), base, exponent);
  const Whole divisor = times_power(1, 10, places);
  return scaled && divisor && *scaled % *divisor == 0 ? Whole(*scaled / *divisor) : std::nullopt;
}

Whole read_whole(std::string_view text) {
  const size_t end = text.find_first_not_of("0123456789.");
  if (end == std::string_view::npos) {
    return read_digits(text);  // So not 1.000, which some write for a thousand.
  }
  const std::string_view head = text.substr(0, end);
  const std::string_view tail = text.substr(end + 1);
  const auto sign = static_cast<char>(std::tolower(static_cast<uint8_t>(text[end])));
  if (sign == '^') {
    return times_power(1, read_digits(head), read_digits(tail));
  }
  if (sign == 'e') {
    return scale(head, 10, read_digits(tail.substr(tail.starts_with('+') ? 1 : 0)));
  }
  const size_t unit = std::string_view("kmg").find(sign);
  return unit != std::string_view::npos && tail.empty() ? scale(head, 1024, unit + 1)
                                                        : std::nullopt;
}

size_t digits_at(std::string_view text, size_t start) {
  return std::min(text.find_first_not_of(digits, start), text.size()) - start;
}

/// Whether one of `separators` stands at `at`, before just three digits.
bool starts_group(std::string_view text, size_t at, std::string_view separators) {
  return at < text.size() && separators.find(text[at]) != std::string_view::npos &&
         digits_at(text, at + 1) == 3;
}

std::string separator_hint(std::string_view text) {
  const size_t at = digits_at(text, 0);
  return at > 0 && starts_group(text, at, ",._' ")
             ? fmt::format("; leave out the thousands separator '{}'", text[at])
             : "";
}

/// 2^n or 3 * 2^n. No two values that anyone sweeps make one when they are written together.
bool is_round_size(uint64_t number) {
  return std::has_single_bit(number % 3 == 0 ? number / 3 : number);
}

Amount parse_amount(std::string_view text, bool allow_sm, uint64_t least, uint64_t most) {
  const bool per_sm =
      allow_sm && text.size() > 2 && name_matches("sm", text.substr(text.size() - 2));
  return {parse_whole_number(text.substr(0, text.size() - (per_sm ? 2 : 0)), least, most), per_sm};
}

std::vector<Amount> parse_range(std::string_view text, bool allow_sm, uint64_t least,
                                uint64_t most) {
  const std::vector<std::string_view> parts = split(text, ':');
  if (parts.size() > 3) {
    throw UsageError(
        fmt::format("'{:.60}' is not a range: write FIRST:LAST:STEP or FIRST:LAST:xFACTOR", text));
  }
  const Amount first = parse_amount(parts[0], allow_sm, least, most);
  const Amount last = parts.size() > 1 ? parse_amount(parts[1], allow_sm, least, most) : first;
  const bool multiplies =
      parts.size() == 3 && (parts[2].starts_with('x') || parts[2].starts_with('X'));
  Amount step{1};
  if (parts.size() == 3) {
    step = multiplies ? Amount{parse_whole_number(parts[2].substr(1), 2, 1 << 20)}
                      : parse_amount(parts[2], first.per_sm, 1, most);
  }
  if (first.per_sm != last.per_sm) {
    throw UsageError(fmt::format("the range '{}' counts SMs at one end only", text));
  }
  if (first.number > last.number) {
    throw UsageError(fmt::format("the range '{}' ends before it starts", text));
  }
  if (multiplies && first.number == 0) {
    throw UsageError(fmt::format("the range '{}' multiplies 0: list the 0 apart from it", text));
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
  return name_matches("auto", text) ? std::vector{Amount{}}
                                    : parse_range(text, allow_sm, 1, max_amount);
}

std::vector<size_t> parse_lengths(std::string_view text, size_t most) {
  std::vector<size_t> lengths;
  for (const Amount length : parse_range(text, /*allow_sm=*/false, 0, most)) {
    lengths.push_back(length.number);
  }
  return lengths;
}

void refuse_thousands(std::string_view list, bool may_be_large) {
  constexpr size_t max_groups = 4;  // As many as `max_amount` has.
  for (size_t start = list.find_first_of(digits); start != std::string_view::npos;
       start = list.find_first_of(digits, start + digits_at(list, start))) {
    size_t end = start + digits_at(list, start);
    std::string joined(list.substr(start, end - start));
    // The digits after x, e, ^ or a point are no value of their own.
    const bool could_lead =
        joined.size() <= 3 && joined != "0" &&
        (start == 0 || std::string_view(",: ").find(list[start - 1]) != std::string_view::npos);
    bool has_zero = false;
    for (size_t group = 0; group < max_groups && starts_group(list, end, ","); ++group) {
      has_zero |= list[end + 1] == '0';
      joined += list.substr(end + 1, 3);
      end += 4;
      const bool is_round =
          may_be_large && could_lead && is_round_size(read_digits(joined).value_or(0));
      if (is_round || (has_zero && !starts_group(list, end, ","))) {
        throw UsageError(
            fmt::format("'{:.60}' looks like one number with the thousands separator ',', but a "
                        "comma separates "
                        "values. Write {:.60}{}",
                        list.substr(start, end - start), joined,
                        has_zero ? "" : ", or for several values put a space after the comma"));
      }
    }
  }
}

uint64_t parse_whole_number(std::string_view text, uint64_t least, uint64_t most) {
  const Whole value = read_whole(text);
  if (!value || *value < least || *value > most) {
    const std::string hint = separator_hint(text);
    throw UsageError(fmt::format("'{:.60}' is not a whole number from {} to {}{}", text, least,
                                 most,
                                 value || !hint.empty() ? hint : ", such as 64, 1k, 1e6 or 2^16"));
  }
  return *value;
}

double parse_real_number(std::string_view text) {
  double value = 0;
  if (!read_all(text, value) || !std::isfinite(value) || value < 0) {
    const bool has_separator = text.find_first_of(",_' ") != std::string_view::npos;
    throw UsageError(
        fmt::format("'{:.60}' is not a number from 0 up{}", text,
                    has_separator ? "; write it as 1000.5, with no other separator" : ""));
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
