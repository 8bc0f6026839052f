// New items, cut and pasted from a few known ones. A GPU and the host make them alike.
#pragma once

#include <cstddef>
#include <cstdint>

namespace pqbench {

/// Each piece of each item is the same piece of a donor that is picked at random.
struct Mixture {
  static constexpr size_t donor_count = 16;

  std::byte* data;
  size_t items;
  size_t item_bytes;
  uint32_t piece_bytes;
  const std::byte* donors;
  uint64_t nonce;

  /// Where in `donors` that byte of that item comes from. The hash is SplitMix64's.
  [[nodiscard]] constexpr size_t source(size_t item, uint32_t offset) const {
    uint64_t x = nonce + (item * item_bytes + offset / piece_bytes) * 0x9E3779B97F4A7C15;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return (x >> 32) % donor_count * item_bytes + offset;
  }
};

}  // namespace pqbench
