// Strings of d-bit fields, least significant bit first, for the references.
#pragma once

#include "base/bytes.hpp"

namespace pqbench {

/// Writes the low d bits of each value, and fills the last byte with zeros.
template <class Values>
void write_fields(unsigned d, const Values& values, ByteSpan bytes) {
  unsigned bits = 0;
  unsigned held = 0;
  size_t next = 0;
  for (const unsigned value : values) {
    bits |= value % (1U << d) << held;
    for (held += d; held >= 8; held -= 8, bits >>= 8) {
      bytes[next++] = static_cast<uint8_t>(bits);
    }
  }
  if (held > 0) {
    bytes[next] = static_cast<uint8_t>(bits);
  }
}

/// Fills `values`, which only a container of no fixed size need give.
template <class Values>
Values read_fields(unsigned d, ByteView bytes, Values values = {}) {
  uint64_t bits = 0;
  unsigned held = 0;
  size_t next = 0;
  for (auto& value : values) {
    for (; held < d; held += 8) {
      bits |= uint64_t{bytes[next++]} << held;
    }
    value = bits % (1U << d);
    bits >>= d;
    held -= d;
  }
  return values;
}

inline std::vector<int> read_signed_bytes(ByteView bytes) {
  const auto* first = reinterpret_cast<const int8_t*>(bytes.data());
  return {first, first + bytes.size()};
}

/// Polynomial i of a string of 256-coefficient polynomials with d bits a coefficient.
template <class View>
View poly_at(View bytes, unsigned d, unsigned i) {
  return bytes.subspan(size_t{32} * d * i, size_t{32} * d);
}

}  // namespace pqbench
