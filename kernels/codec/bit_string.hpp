// Byte strings in global memory that start at any address, as NTRU's odd lengths make them.
#pragma once

#include <algorithm>

#include "kernels/hw/hw.hpp"

namespace pqbench::PQ_TARGET {

/// Reads by aligned words, and only those that hold a wanted bit.
class BitString {
 public:
  PQ_DEVICE BitString(Items items, size_t index)
      : first_bit_(8 * (reinterpret_cast<uintptr_t>(hw::item<std::byte>(items, index)) % 4)),
        words_(reinterpret_cast<uint32_t*>(hw::item<std::byte>(items, index) - first_bit_ / 8)) {}

  /// The `count` <= 32 bits from `offset` on, least significant first. Those above are junk.
  [[nodiscard]] PQ_DEVICE uint32_t bits(unsigned offset, unsigned count) const {
    const unsigned start = first_bit_ + offset;
    return hw::funnel_right(hw::load(words_ + start / 32),
                            hw::load(words_ + (start + count - 1) / 32), start);
  }

  /// Bytes 4i to 4i + 3 of a string of this length. Those outside it are junk. Neighbours share a
  /// load.
  [[nodiscard]] PQ_DEVICE uint32_t word(unsigned i, unsigned bytes) const {
    const unsigned last = (first_bit_ / 8 + bytes - 1) / 4;
    return hw::funnel_right(hw::load(words_ + std::min(i, last)),
                            hw::load(words_ + std::min(i + 1, last)), first_bit_);
  }

 private:
  unsigned first_bit_;
  const uint32_t* words_;
};

/// One warp writes `bytes` bytes, mostly as aligned words. `word_at(i)` gives bytes i to i + 3.
template <unsigned bytes, class WordAt>
PQ_DEVICE void write_string(uint8_t* string, WordAt word_at) {
  const unsigned head = (0 - reinterpret_cast<uintptr_t>(string)) % 4;
  const unsigned tail = bytes - (bytes - head) % 4;
  const unsigned lane = hw::lane();
  PQ_UNROLL
  for (unsigned first = 0; first < bytes; first += 4 * warp_size) {
    if (const unsigned at = head + first + 4 * lane; at < tail) {
      *reinterpret_cast<uint32_t*>(string + at) = word_at(at);
    }
  }
  if (const unsigned at = lane < head ? lane : tail + lane - head; at < bytes) {
    string[at] = static_cast<uint8_t>(word_at(at));
  }
}

}  // namespace pqbench::PQ_TARGET
