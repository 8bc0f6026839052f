// Polynomials to and from memory (FIPS 203, algorithms 5, 6 and 8), in any layout. Strings are
// arrays of 32-bit words: one with d bits a coefficient has 8d of them.
#pragma once

#include <numeric>

#include "kernels/kyber/poly.hpp"

namespace pqbench::PQ_TARGET::kyber {

constexpr unsigned encoded_words(unsigned d) { return degree * d / 32; }

/// This lane's four fields from a string of 128, one for each pair. Bits past `width` are junk.
template <unsigned width, class Layout>
PQ_DEVICE hw::Fragment<lane_pairs> load_pairs(const uint32_t* words) {
  using Run = hw::Words<Layout::run>;
  hw::Fragment<lane_pairs> fields;
  Run run{};
  PQ_UNROLL
  for (unsigned r = 0; r < lane_pairs; ++r) {
    const unsigned pair = Layout::pair(r);
    const unsigned bit = pair * width;
    if constexpr (width == 32) {
      if (r % Layout::run == 0) {
        run = hw::load(reinterpret_cast<const Run*>(words + pair));
      }
      fields[r] = run.word[r % Layout::run];
    } else if constexpr (width == 16) {
      fields[r] = hw::load(reinterpret_cast<const uint16_t*>(words) + pair);
    } else if constexpr (width == 8) {
      fields[r] = hw::load(reinterpret_cast<const uint8_t*>(words) + pair);
    } else if constexpr (32 % width == 0) {
      fields[r] = hw::load(words + bit / 32) >> bit % 32;
    } else {
      fields[r] = hw::funnel_right(hw::load(words + bit / 32),
                                   hw::load(words + (bit + width - 1) / 32), bit);
    }
  }
  return fields;
}

/// ByteDecode_d, without the reduction that the standard makes for d = 12.
template <unsigned d, class Layout>
PQ_DEVICE Poly decode(const uint32_t* words) {
  constexpr uint32_t mask = (1U << d) - 1;
  const auto fields = load_pairs<2 * d, Layout>(words);
  Poly poly;
  PQ_UNROLL
  for (unsigned i = 0; i < lane_coefficients; ++i) {
    poly[i] = static_cast<int32_t>(fields[i / 2] >> i % 2 * d & mask);
  }
  return poly;
}

/// SamplePolyCBD_eta of 64 * eta bytes, in [-eta, eta]. Several pairs share each step's word.
template <unsigned eta, class Layout>
PQ_DEVICE Poly sample_cbd(const uint32_t* words) {
  constexpr unsigned width = 4 * eta;
  constexpr unsigned pairs_in_word = 32 / width;
  constexpr uint64_t all = (uint64_t{1} << pairs_in_word * width) - 1;
  constexpr uint32_t each_group = all / ((1U << eta) - 1);
  constexpr uint32_t each_coefficient = all / ((1U << 2 * eta) - 1);
  constexpr uint32_t first_groups = each_coefficient * ((1U << eta) - 1);

  const auto fields = load_pairs<width, Layout>(words);
  Poly poly;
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
      poly[2 * first + i] = static_cast<int32_t>((differences >> 2 * eta * i & 7) - eta);
    }
  }
  return poly;
}

/// Stores each pair as a word, its second coefficient d bits up. Coefficients are in [0, 2^d).
template <unsigned d, class Layout>
PQ_DEVICE void store_pairs(const Poly& poly, uint32_t* words) {
  using Run = hw::Words<Layout::run>;
  PQ_UNROLL
  for (unsigned first = 0; first < lane_pairs; first += Layout::run) {
    Run run;
    PQ_UNROLL
    for (unsigned r = 0; r < Layout::run; ++r) {
      const unsigned slot = 2 * (first + r);
      run.word[r] = poly[slot] + (poly[slot + 1] << d);
    }
    *reinterpret_cast<Run*>(words + Layout::pair(first)) = run;
  }
}

/// Shared memory in which a warp regroups pairs into words.
struct alignas(16) Staging {
  std::array<uint32_t, degree / 2> pairs;
};

/// ByteEncode_d. Calls `put(i, word)` for each word of the string, from consecutive lanes.
template <unsigned d, class Layout, class Put>
PQ_DEVICE void encode(const Poly& poly, Staging& staging, Put put) {
  constexpr unsigned width = 2 * d;
  // A word starts at most width - gcd bits into its first pair.
  constexpr unsigned pairs_in_word = (32 + 2 * width - std::gcd(width, 32U) - 1) / width;
  store_pairs<d, Layout>(poly, staging.pairs.data());
  hw::sync_warp();
  PQ_UNROLL
  for (unsigned first = 0; first < encoded_words(d); first += warp_size) {
    const unsigned index = first + hw::lane();
    if (index < encoded_words(d)) {
      const unsigned pair = 32 * index / width;
      uint64_t bits = 0;
      PQ_UNROLL
      for (unsigned j = 0; j < pairs_in_word; ++j) {
        bits |= uint64_t{staging.pairs[(pair + j) % (degree / 2)]} << j * width;
      }
      put(index, static_cast<uint32_t>(bits >> 32 * index % width));
    }
  }
  hw::sync_warp();
}

}  // namespace pqbench::PQ_TARGET::kyber
