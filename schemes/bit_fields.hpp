// Strings of d-bit fields, least significant bit first, for the references.
#pragma once

#include "schemes/workload.hpp"

namespace pqbench {

/// Writes the low d bits of each value.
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
}

template <class Values>
Values read_fields(unsigned d, ByteView bytes) {
  Values values;
  unsigned bits = 0;
  unsigned held = 0;
  size_t next = 0;
  for (auto& value : values) {
    for (; held < d; held += 8) {
      bits |= unsigned{bytes[next++]} << held;
    }
    value = bits % (1U << d);
    bits >>= d;
    held -= d;
  }
  return values;
}

/// Polynomial i of a string of 256-coefficient polynomials with d bits a coefficient.
template <class View>
View poly_at(View bytes, unsigned d, unsigned i) {
  return bytes.subspan(size_t{32} * d * i, size_t{32} * d);
}

}  // namespace pqbench
