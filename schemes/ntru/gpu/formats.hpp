// NTRU's polynomials to and from its byte strings (specification, section 1.8). One warp holds a
// polynomial. Those of a ternary one are -1, 0 and 1.
#pragma once

#include "kernels/codec/bit_string.hpp"
#include "kernels/product/ring.hpp"
#include "kernels/warp.hpp"
#include "schemes/ntru/params.hpp"

namespace pqbench::PQ_TARGET::ntru {

using pqbench::ntru::key_bytes;
using pqbench::ntru::Params;
using ring::index_of;

constexpr Params params_of(unsigned n) {
  for (const Params& params : pqbench::ntru::parameter_sets) {
    if (params.n == n) {
      return params;
    }
  }
  return {};
}

template <unsigned n>
using Ring = ring::Ring<n, params_of(n).q(), Structure::cyclic>;

/// For 0 <= x < 2^15. These three also meet the junk past coefficient n, and so may wrap.
PQ_DEVICE int32_t third_of(uint32_t x) { return static_cast<int32_t>(x * 21846) >> 16; }

/// Into 0, 1, 2, for |x| <= 2^13.
PQ_DEVICE int32_t digit_of(uint32_t x) {
  const uint32_t positive = x + (3 << 12);
  return static_cast<int32_t>(positive - 3 * third_of(positive));
}

/// Into -1, 0, 1, for |x| < 2^13.
PQ_DEVICE int32_t ternary_of(uint32_t x) { return static_cast<int32_t>(digit_of(x + 1) - 1U); }

/// `before` is the size of what precedes a warp's staging in shared memory.
template <unsigned n, size_t before>
struct Formats {
  using R = Ring<n>;
  using Poly = R::Poly;
  static constexpr Params params = params_of(n);
  static constexpr unsigned q_bits = params.q_bits;
  static constexpr unsigned ternary_bytes = params.ternary_bytes();
  static constexpr unsigned packed_bytes = params.packed_bytes();

  /// Where a warp regroups coefficients. Every function leaves it free.
  struct alignas(16) Staging {
    /// A pair to a word. The last word of a string may read two more, and keeps none of their bits.
    std::array<uint32_t, R::tiles * warp_size + 2> words;
  };

  static PQ_DEVICE uint32_t* staged_words() {
    return hw::warp_shared<Staging>(before).words.data();
  }
  static PQ_DEVICE int8_t* staged_bytes() { return reinterpret_cast<int8_t*>(staged_words()); }

  /// Coefficients 0 to n - 2 from the staging's bytes, once all lanes have written theirs.
  static PQ_DEVICE Poly collect() {
    hw::sync_warp();
    const Poly staged = R::load(staged_bytes());
    hw::sync_warp();
    return R::template make<n - 1>([&](unsigned slot) { return staged[slot]; });
  }

  /// Moves coefficient i, a byte, to `place(i)`.
  template <class Place>
  static PQ_DEVICE Poly permute(const Poly& poly, Place place) {
    R::for_each(poly,
                [&](unsigned i, int32_t x) { staged_bytes()[place(i)] = static_cast<int8_t>(x); });
    hw::sync_warp();
    const Poly moved = R::load(staged_bytes());
    hw::sync_warp();
    return moved;
  }

  static PQ_DEVICE Poly times_x(const Poly& poly) {
    return permute(poly, [](unsigned i) { return i + 1 < n ? i + 1 : 0; });
  }

  static PQ_DEVICE Poly unpack_ternary(Items strings, size_t index) {
    const auto* bytes = hw::item<uint8_t>(strings, index);
    PQ_UNROLL
    for (unsigned first = 0; first < ternary_bytes; first += warp_size) {
      if (const unsigned i = first + hw::lane(); i < ternary_bytes) {
        int32_t digits = hw::load(bytes + i);
        PQ_UNROLL
        for (unsigned k = 0; k < 5; ++k, digits = third_of(digits)) {
          staged_bytes()[5 * i + k] = static_cast<int8_t>(digits - 3 * third_of(digits + 1));
        }
      }
    }
    return collect();
  }

  /// Takes the low two bits of each coefficient, with 3 for -1. Coefficient n - 1 is zero.
  static PQ_DEVICE void pack_ternary(const Poly& poly, Items strings, size_t index) {
    static_assert(5 * ternary_bytes <= R::padded);
    R::store(map(poly, [](int32_t x) { return (x & 3) - (x >> 1 & 1); }), staged_bytes());
    hw::sync_warp();
    PQ_UNROLL
    for (unsigned first = 0; first < ternary_bytes; first += warp_size) {
      if (const unsigned i = first + hw::lane(); i < ternary_bytes) {
        int32_t digits = 0;
        PQ_UNROLL
        for (unsigned k = 1; k <= 5; ++k) {
          digits = 3 * digits + staged_bytes()[5 * i + 5 - k];
        }
        hw::item<uint8_t>(strings, index)[i] = static_cast<uint8_t>(digits);
      }
    }
    hw::sync_warp();
  }

  /// Coefficient n - 1 is zero. Bits from q up are junk.
  static PQ_DEVICE Poly unpack(Items strings, size_t index) {
    const BitString string(strings, index);
    Poly poly;
    PQ_UNROLL
    for (unsigned slot = 0; slot < R::slots; slot += 2) {
      const uint32_t pair =
          ring::is_below(slot, n - 1) ? string.bits(q_bits * index_of(slot), 2 * q_bits) : 0;
      poly[slot] = static_cast<int32_t>(pair & (R::q - 1));
      poly[slot + 1] = static_cast<int32_t>(pair >> q_bits);
    }
    return poly;
  }

  /// Coefficient n - 1 makes the sum zero.
  static PQ_DEVICE Poly unpack_sum_zero(Items strings, size_t index) {
    Poly poly = unpack(strings, index);
    const int32_t sum = warp_sum(poly);
    poly[R::slots - 2] -= index_of(R::slots - 2) == n - 1 ? sum : 0;
    return poly;
  }

  static PQ_DEVICE void pack(const Poly& poly, Items strings, size_t index) {
    constexpr unsigned width = 2 * q_bits;
    uint32_t* pairs = staged_words();
    const Poly reduced =
        R::template make<n - 1>([&](unsigned slot) { return poly[slot] & (R::q - 1); });
    PQ_UNROLL
    for (unsigned slot = 0; slot < R::slots; slot += 2) {
      pairs[index_of(slot) / 2] = reduced[slot] + (reduced[slot + 1] << q_bits);
    }
    hw::sync_warp();
    write_string<packed_bytes>(hw::item<uint8_t>(strings, index), [&](unsigned byte) {
      const uint32_t* first = pairs + 8 * byte / width;
      // The third pair loses only bits that a word starting in the first cannot reach.
      const uint32_t low = first[0] | first[1] << width;
      const uint32_t high = first[1] >> (32 - width) | first[2] << (2 * width - 32);
      return hw::funnel_right(low, high, 8 * byte % width);
    });
    hw::sync_warp();
  }

  /// Subtracts coefficient n - 1 from each.
  static PQ_DEVICE Poly modulo_phi(const Poly& poly) {
    const uint32_t last = from_lane(poly[R::slots - 2], (n - 1) % ring::tile_size / 2);
    return map(poly, [last](uint32_t x) { return x - last; });
  }
};

}  // namespace pqbench::PQ_TARGET::ntru
