// Polynomials as fields of up to 32 bits, at any address (FIPS 204, algorithms 16 to 19). Unlike
// polynomials.hpp, these read with ordinary loads, so a warp may read back what it has written.
#pragma once

#include <algorithm>

#include "kernels/poly.hpp"

namespace pqbench::PQ_TARGET {

/// Calls `move(run, slot)` for each of this lane's runs of 32-bit coefficients.
template <class Layout, class Byte, class Move>
PQ_DEVICE void for_each_run(Byte* bytes, Move move) {
  constexpr unsigned words = std::min(2 * Layout::run, 4U);
  using Run = std::conditional_t<std::is_const_v<Byte>, const hw::Words<words>, hw::Words<words>>;
  PQ_UNROLL
  for (unsigned slot = 0; slot < lane_coefficients; slot += words) {
    move(*reinterpret_cast<Run*>(bytes + 8 * Layout::pair(slot / 2)), slot);
  }
}

/// From 32-bit coefficients, aligned to 16 bytes.
template <class Poly>
PQ_DEVICE Poly load_words(const std::byte* bytes) {
  Poly poly;
  for_each_run<typename Poly::Layout>(bytes, [&](const auto run, unsigned slot) {
    PQ_UNROLL
    for (unsigned i = 0; i < run.word.size(); ++i) {
      poly.slots[slot + i] = static_cast<int32_t>(run.word[i]);
    }
  });
  return poly;
}

template <class Poly>
PQ_DEVICE void store_words(const Poly& poly, std::byte* bytes) {
  for_each_run<typename Poly::Layout>(bytes, [&](auto& place, unsigned slot) {
    std::remove_reference_t<decltype(place)> run;
    PQ_UNROLL
    for (unsigned i = 0; i < run.word.size(); ++i) {
      run.word[i] = poly.slots[slot + i];
    }
    place = run;
  });
}

/// From fields of `bits`. It reads only the aligned words that hold them.
template <unsigned bits, class Poly>
PQ_DEVICE Poly unpack_fields(const std::byte* bytes) {
  static_assert(Poly::Layout::run == 1 && bits < 32, "a lane's pairs must lie 32 apart");
  constexpr uint32_t mask = (1U << bits) - 1;
  const auto skipped = static_cast<unsigned>(reinterpret_cast<uintptr_t>(bytes) % 4);
  const unsigned first_bit = 8 * skipped + 2 * bits * Poly::Layout::pair(0);
  const unsigned shift = first_bit % 32;
  const auto* words = reinterpret_cast<const uint32_t*>(bytes - skipped) + first_bit / 32;
  Poly poly;
  PQ_UNROLL
  for (unsigned r = 0; r < lane_pairs; ++r, words += 2 * bits) {
    const uint32_t second = shift + 2 * bits > 32 ? words[1] : 0;
    const uint32_t third = shift + 2 * bits > 64 ? words[2] : 0;
    const uint32_t low = hw::funnel_right(words[0], second, shift);
    const uint32_t high = 2 * bits > 32 ? hw::funnel_right(second, third, shift) : 0;
    poly.slots[2 * r] = static_cast<int32_t>(low & mask);
    poly.slots[2 * r + 1] = static_cast<int32_t>(hw::funnel_right(low, high, bits) & mask);
  }
  return poly;
}

/// One warp's polynomial in shared memory, on its way from one form to another. `begin` and `end`
/// go around the writes.
class alignas(16) Staging {
 public:
  static PQ_DEVICE void begin() { hw::sync_warp(); }
  static PQ_DEVICE void end() { hw::sync_warp(); }

  /// Two spare words after each 32 spread the lanes' fields over the banks.
  PQ_DEVICE uint32_t& operator[](unsigned index) { return words_[index + index / 32 * 2]; }

  template <class Poly>
  PQ_DEVICE Staging& put(const Poly& poly) {
    begin();
    PQ_UNROLL
    for (unsigned r = 0; r < lane_pairs; ++r) {
      pair<Poly>(r) = {static_cast<uint32_t>(poly.slots[2 * r]),
                       static_cast<uint32_t>(poly.slots[2 * r + 1])};
    }
    end();
    return *this;
  }

  template <class Poly>
  PQ_DEVICE Poly get() {
    Poly poly;
    PQ_UNROLL
    for (unsigned r = 0; r < lane_pairs; ++r) {
      const hw::Words<2> both = pair<Poly>(r);
      poly.slots[2 * r] = static_cast<int32_t>(both.word[0]);
      poly.slots[2 * r + 1] = static_cast<int32_t>(both.word[1]);
    }
    return poly;
  }

  /// As fields of `bits`, which the values must fit, to memory that is aligned to 4 bytes.
  template <unsigned bits>
  PQ_DEVICE void pack(std::byte* bytes) {
    PQ_UNROLL
    for (unsigned first = 0; first < degree * bits / 32; first += warp_size) {
      if (const unsigned i = first + hw::lane(); i < degree * bits / 32) {
        reinterpret_cast<uint32_t*>(bytes)[i] = packed_word<bits>(i);
      }
    }
  }

  /// The same, to any address.
  template <unsigned bits>
  PQ_DEVICE void pack_unaligned(std::byte* bytes) {
    PQ_UNROLL_BY(1)
    for (unsigned i = hw::lane(); i < degree * bits / 32; i += warp_size) {
      const uint32_t word = packed_word<bits>(i);
      PQ_UNROLL
      for (unsigned j = 0; j < 4; ++j) {
        (bytes + size_t{4} * i)[j] = static_cast<std::byte>(word >> 8 * j);
      }
    }
  }

 private:
  template <unsigned bits>
  PQ_DEVICE uint32_t packed_word(unsigned i) {
    constexpr unsigned most_fields = 32 % bits == 0 ? 32 / bits : (30 + 2 * bits) / bits;
    const unsigned field = 32 * i / bits;
    const unsigned skipped = 32 * i % bits;
    uint32_t word = (*this)[field] >> skipped;
    PQ_UNROLL
    for (unsigned n = 1; n < most_fields; ++n) {
      if (n * bits - skipped < 32) {
        word |= (*this)[field + n] << (n * bits - skipped);
      }
    }
    return word;
  }

  template <class Poly>
  PQ_DEVICE hw::Words<2>& pair(unsigned r) {
    return reinterpret_cast<hw::Words<2>&>((*this)[2 * Poly::Layout::pair(r)]);
  }

  std::array<uint32_t, degree + degree / 16> words_;
};

}  // namespace pqbench::PQ_TARGET
