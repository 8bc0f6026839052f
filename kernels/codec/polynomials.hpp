// Polynomials to and from memory (FIPS 203, algorithms 5, 6 and 8), in any layout. Strings are
// arrays of 32-bit words: one with d bits a coefficient has 8d of them.
#pragma once

#include <numeric>

#include "kernels/poly.hpp"

namespace pqbench::PQ_TARGET {

constexpr unsigned encoded_words(unsigned d) { return degree * d / 32; }

/// The `bits` bits at `index * bits` of a string, by the fewest loads. What lies past them is junk.
template <unsigned bits>
PQ_DEVICE auto load_field(const uint32_t* words, unsigned index) {
  constexpr unsigned count = (bits + 31) / 32;
  if constexpr (bits == 32 || bits == 64 || bits == 128) {
    return hw::load(reinterpret_cast<const hw::Words<count>*>(words) + index).word;
  } else if constexpr (bits == 8 || bits == 16) {
    using Field = std::conditional_t<bits == 8, uint8_t, uint16_t>;
    return hw::Fragment<1>{hw::load(reinterpret_cast<const Field*>(words) + index)};
  } else {
    // A field starts at most 32 - gcd bits into its first word. The last word is found apart, so
    // that the string's last field reads nothing past it.
    constexpr unsigned span = (bits + 32 - std::gcd(bits, 32U) + 31) / 32;
    const unsigned start = index * bits;
    hw::Fragment<span + 1> loaded{};
    PQ_UNROLL
    for (unsigned i = 0; i < span; ++i) {
      loaded[i] = hw::load(words + (i < count ? start / 32 + i : (start + bits - 1) / 32));
    }
    hw::Fragment<count> field;
    PQ_UNROLL
    for (unsigned i = 0; i < count; ++i) {
      field[i] = hw::funnel_right(loaded[i], loaded[i + 1], start);
    }
    return field;
  }
}

/// This lane's four pairs from a string with `width` bits to a pair. Bits past those are junk.
template <unsigned width, class Layout>
PQ_DEVICE hw::Fragment<lane_pairs> load_pairs(const uint32_t* words) {
  hw::Fragment<lane_pairs> pairs;
  PQ_UNROLL
  for (unsigned first = 0; first < lane_pairs; first += Layout::run) {
    const auto run = load_field<Layout::run * width>(words, Layout::pair(first) / Layout::run);
    PQ_UNROLL
    for (unsigned r = 0; r < Layout::run; ++r) {
      const unsigned bit = r * width;
      pairs[first + r] = bit % 32 + width <= 32
                             ? run[bit / 32] >> bit % 32
                             : hw::funnel_right(run[bit / 32], run[(bit + width - 1) / 32], bit);
    }
  }
  return pairs;
}

/// ByteDecode_d, without the reduction that the standard makes for d = 12.
template <unsigned d, class Poly>
PQ_DEVICE Poly decode(const uint32_t* words) {
  constexpr uint32_t mask = (1U << d) - 1;
  const auto fields = load_pairs<2 * d, typename Poly::Layout>(words);
  Poly poly;
  PQ_UNROLL
  for (unsigned i = 0; i < lane_coefficients; ++i) {
    poly.slots[i] = static_cast<int32_t>(fields[i / 2] >> i % 2 * d & mask);
  }
  return poly;
}

/// The same for coefficients that fit a signed byte, in two's complement.
template <unsigned d, class Poly>
PQ_DEVICE Poly decode_small(const uint32_t* words) {
  return map(decode<d, Poly>(words), [](int32_t x) { return static_cast<int8_t>(x); });
}

/// SamplePolyCBD_eta of 64 * eta bytes, in [-eta, eta]. Several pairs share each step's word.
template <unsigned eta, class Layout>
PQ_DEVICE PlainPoly<Layout> sample_cbd(const uint32_t* words) {
  constexpr unsigned width = 4 * eta;
  constexpr unsigned pairs_in_word = 32 / width;
  constexpr uint64_t all = (uint64_t{1} << pairs_in_word * width) - 1;
  constexpr uint32_t each_group = all / ((1U << eta) - 1);
  constexpr uint32_t each_coefficient = all / ((1U << 2 * eta) - 1);
  constexpr uint32_t first_groups = each_coefficient * ((1U << eta) - 1);

  const auto fields = load_pairs<width, Layout>(words);
  PlainPoly<Layout> poly;
  PQ_UNROLL
  for (unsigned first = 0; first < lane_pairs; first += pairs_in_word) {
    uint32_t bits = 0;
    PQ_UNROLL
    for (unsigned r = 0; r < pairs_in_word; ++r) {
      bits += (fields[first + r] & ((1U << width) - 1)) << r * width;
    }
    uint32_t counts = 0;
    PQ_UNROLL
    for (unsigned j = 0; j < eta; ++j) {
      counts += bits >> j & each_group;
    }
    // Adding eta keeps each difference from borrowing from the next.
    const uint32_t differences =
        (counts & first_groups) + eta * each_coefficient - (counts >> eta & first_groups);
    PQ_UNROLL
    for (unsigned i = 0; i < 2 * pairs_in_word; ++i) {
      // A dot product takes out a whole byte and centres it, and leaves the ALU pipe free.
      const unsigned bit = 2 * eta * i;
      poly.slots[2 * first + i] = static_cast<int32_t>(
          eta % 2 == 0 ? hw::dp4a(differences >> bit % 8 & 0x0F0F0F0F, 1U << bit / 8 * 8, 0 - eta)
                       : (differences >> bit & 15) - eta);
    }
  }
  return poly;
}

/// Stores each pair as a word, its second coefficient d bits up. Coefficients are in [0, 2^d).
template <unsigned d, Domain domain, class Layout>
PQ_DEVICE void store_pairs(const Polynomial<domain, Layout>& poly, uint32_t* words) {
  assert_slots(poly.slots, 0, (1 << d) - 1, "a coefficient to store");
  using Run = hw::Words<Layout::run>;
  PQ_UNROLL
  for (unsigned first = 0; first < lane_pairs; first += Layout::run) {
    Run run;
    PQ_UNROLL
    for (unsigned r = 0; r < Layout::run; ++r) {
      const unsigned slot = 2 * (first + r);
      run.word[r] = poly.slots[slot] + (poly.slots[slot + 1] << d);
    }
    *reinterpret_cast<Run*>(words + Layout::pair(first)) = run;
  }
}

/// Shared memory in which a warp regroups pairs into words.
struct alignas(16) Staging {
  /// The last word may read a pair past the end, none of whose bits it keeps.
  std::array<uint32_t, degree / 2 + 1> pairs;
};

/// ByteEncode_d. Calls `put(i, word)` for each word of the string, from consecutive lanes.
template <unsigned d, class Poly, class Put>
PQ_DEVICE void encode(const Poly& poly, Staging& staging, Put put, unsigned lane = hw::lane()) {
  constexpr unsigned width = 2 * d;
  // A word starts at most width - gcd bits into its first pair.
  constexpr unsigned pairs_in_word = (32 + 2 * width - std::gcd(width, 32U) - 1) / width;
  store_pairs<d>(poly, staging.pairs.data());
  hw::sync_warp();
  PQ_UNROLL
  for (unsigned first = 0; first < encoded_words(d); first += warp_size) {
    const unsigned index = first + lane;
    if (index < encoded_words(d)) {
      const unsigned pair = 32 * index / width;
      uint64_t bits = 0;
      PQ_UNROLL
      for (unsigned j = 0; j < pairs_in_word; ++j) {
        bits |= uint64_t{staging.pairs[pair + j]} << j * width;
      }
      put(index, static_cast<uint32_t>(bits >> 32 * index % width));
    }
  }
  hw::sync_warp();
}

}  // namespace pqbench::PQ_TARGET
