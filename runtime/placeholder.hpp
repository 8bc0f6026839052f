// The addresses that a planner is given, and how they are found again in a stage's arguments.
//
// Arguments are a kernel's own struct, so nothing says which of their words are pointers. A planner
// is therefore run twice, with every placeholder shifted by one byte the second time. The words
// that moved by one are the pointers: a word with a number in it, or with stale padding above a
// number, keeps its lowest byte.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace pqbench {

/// A byte of a region. A spec's buffers are the first regions, and its scratch memory follows.
struct Location {
  size_t region;
  ptrdiff_t offset;
};

namespace placeholder {

/// No processor or GPU maps addresses this high, so reading through one faults.
inline constexpr uint64_t first = uint64_t{1} << 62;
inline constexpr uint64_t region_span = uint64_t{1} << 48;

/// A region starts in the middle of its span, so that an offset may be negative.
inline std::byte* of(size_t region, size_t shift) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it points at nothing.
  return reinterpret_cast<std::byte*>(first + region * region_span + region_span / 2 + shift);
}

/// Empty unless the word points into one of so many regions.
inline std::optional<Location> locate(uint64_t word, size_t regions) {
  const uint64_t region = (word - first) / region_span;
  if (region >= regions) {
    return std::nullopt;
  }
  return Location{region, static_cast<ptrdiff_t>(word % region_span - region_span / 2)};
}

}  // namespace placeholder
}  // namespace pqbench
