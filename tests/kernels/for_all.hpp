// Claims about every integer of a range.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <cstdint>
#include <optional>

namespace pqbench {

/// The first x in the range for which `holds` is false. One assertion a value would be too slow.
template <class Claim>
std::optional<int64_t> counterexample(int64_t first, int64_t last, Claim holds) {
  for (int64_t x = first; x <= last; ++x) {
    if (!holds(x)) {
      return x;
    }
  }
  return std::nullopt;
}

#define REQUIRE_FOR_ALL(first, last, ...)              \
  REQUIRE(counterexample(first, last, [&](int64_t x) { \
            return __VA_ARGS__;                        \
          }).value_or(INT64_MAX) == INT64_MAX)

}  // namespace pqbench
