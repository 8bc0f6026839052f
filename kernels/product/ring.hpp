// A polynomial of any length, held by one warp. Of each tile of 64 coefficients, lane i holds
// numbers 2i and 2i + 1.
#pragma once

#include "base/product_form.hpp"
#include "kernels/poly.hpp"

namespace pqbench::PQ_TARGET::ring {

inline constexpr unsigned tile_size = 2 * warp_size;

/// The coefficient that a lane holds in a slot.
PQ_DEVICE unsigned index_of(unsigned slot) {
  return slot / 2 * tile_size + 2 * hw::lane() + slot % 2;
}

/// Folds to a constant in every tile but the one that holds the limit.
PQ_DEVICE bool is_below(unsigned slot, unsigned limit) {
  const unsigned first = slot / 2 * tile_size;
  return first + tile_size <= limit || (first < limit && index_of(slot) < limit);
}

template <unsigned length, unsigned modulus, Structure structure>
struct Ring {
  static constexpr unsigned n = length;
  static constexpr unsigned q = modulus;
  static constexpr ProductForm form{n, q, structure};
  static constexpr unsigned padded = form.padded();
  static constexpr unsigned tiles = divide_up(n, tile_size);
  static constexpr unsigned slots = 2 * tiles;

  /// One lane's share. Coefficients from n on are junk.
  using Poly = std::array<int32_t, slots>;
  using Residue = std::conditional_t<form.residue_bytes() == 1, uint8_t, uint16_t>;

  /// The first `count` coefficients are `coefficient(slot)`, and the rest are zero.
  template <unsigned count = n, class Coefficient>
  static PQ_DEVICE Poly make(Coefficient coefficient) {
    Poly poly;
    PQ_UNROLL
    for (unsigned slot = 0; slot < slots; ++slot) {
      poly[slot] = is_below(slot, count) ? static_cast<int32_t>(coefficient(slot)) : 0;
    }
    return poly;
  }

  /// Calls `visit(i, coefficient i)` for this lane's i < n.
  template <class Visit>
  static PQ_DEVICE void for_each(const Poly& poly, Visit visit) {
    PQ_UNROLL
    for (unsigned slot = 0; slot < slots; ++slot) {
      if (is_below(slot, n)) {
        visit(index_of(slot), poly[slot]);
      }
    }
  }

  /// What a residue, or a signed value, becomes on passing x^n.
  static PQ_DEVICE int32_t wrapped_residue(int32_t x) {
    return structure == Structure::cyclic ? x : static_cast<int32_t>(q) - x;
  }
  static PQ_DEVICE int32_t wrapped(int32_t x) { return structure == Structure::cyclic ? x : -x; }

  /// Into [0, q), for |x| <= 2^22 q.
  static PQ_DEVICE int32_t reduce(int32_t x) {
    return static_cast<int32_t>((static_cast<uint32_t>(x) + (q << 22)) % q);
  }

  /// From a padded array of 8-bit or 16-bit values.
  template <class T>
  static PQ_DEVICE Poly load(const T* values) {
    const auto* pairs = reinterpret_cast<const Pair<T>*>(values);
    Poly poly;
    PQ_UNROLL
    for (unsigned slot = 0; slot < slots; slot += 2) {
      const uint32_t pair = is_below(slot, padded) ? pairs[index_of(slot) / 2] : 0;
      poly[slot] = static_cast<T>(pair);
      poly[slot + 1] = static_cast<T>(pair >> 8 * sizeof(T));
    }
    return poly;
  }

  /// The low bits of each coefficient, and the padding.
  template <class T>
  static PQ_DEVICE void store(const Poly& poly, T* values) {
    const Poly clean = make([&](unsigned slot) { return poly[slot]; });
    PQ_UNROLL
    for (unsigned slot = 0; slot < slots; slot += 2) {
      if (is_below(slot, padded)) {
        reinterpret_cast<Pair<T>*>(values)[index_of(slot) / 2] = static_cast<Pair<T>>(
            hw::pick_bytes(clean[slot], clean[slot + 1], sizeof(T) == 1 ? 0x40 : 0x5410));
      }
    }
  }

 private:
  template <class T>
  using Pair = std::conditional_t<sizeof(T) == 1, uint16_t, uint32_t>;
};

}  // namespace pqbench::PQ_TARGET::ring
