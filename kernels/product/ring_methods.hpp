// The product of two polynomials of any length, one warp to a pair.
#pragma once

#include <algorithm>

#include "kernels/product/operands.hpp"
#include "kernels/product/ring.hpp"

namespace pqbench::PQ_TARGET::ring {

/// A method keeps its Shared at the start of the warp's shared memory, and leaves it free. None of
/// its three products is reduced.
template <class M>
concept RingMethod = requires(typename M::Ring::Poly a, typename M::Shared shared) {
  { M::min_architecture } -> std::convertible_to<unsigned>;
  a = M::narrow(a, a);  // The first in [0, 256), the second in [-128, 128).
  a = M::wide(a, a);    // The first modulo 2^16, the second in [-128, 128).
  a = M::full(a, a);    // Both modulo 2^16.
};

/// TensorCrypto's integer baseline (algorithm 2), tiled in registers: a step makes 4 tiles^2
/// products from 8 tiles words of shared memory.
template <class R>
struct Schoolbook {
  static constexpr Unit unit = Unit::int32;
  using Ring = R;
  using Poly = R::Poly;
  static constexpr unsigned span = tile_size * R::tiles;
  static constexpr unsigned min_architecture = 75;

  struct alignas(16) Shared {
    /// Coefficient d of a, for -n <= d < n, is at span + d. The rest only meets zeros of b, or
    /// makes junk coefficients.
    std::array<uint32_t, 2 * span> a;
    std::array<uint32_t, span> b;
  };

  static PQ_DEVICE Poly narrow(const Poly& a, const Poly& s) { return full(a, s); }
  static PQ_DEVICE Poly wide(const Poly& a, const Poly& s) { return full(a, s); }

  static PQ_DEVICE Poly full(const Poly& a, const Poly& b) { return part(a, b, 0, 1); }

  /// One of some `parts` whose sum is the product.
  static PQ_DEVICE Poly part(const Poly& a, const Poly& b, unsigned which, unsigned parts) {
    Shared& shared = hw::warp_shared<Shared>();
    R::for_each(a, [&](unsigned i, int32_t x) {
      shared.a[span + i] = x;
      shared.a[span + i - R::n] = R::wrapped(x);
    });
    PQ_UNROLL
    for (unsigned slot = 0; slot < R::slots; ++slot) {
      shared.b[index_of(slot)] = is_below(slot, R::n) ? b[slot] : 0;
    }
    hw::sync_warp();

    Poly sums{};
    PQ_UNROLL_BY(1)
    for (unsigned pair = which; pair < std::min(+warp_size, divide_up(R::n, 2)); pair += parts) {
      const uint32_t* diagonal = &shared.a[span + 2 * hw::lane() - 2 * pair];
      PQ_UNROLL
      for (int j = 0; j < int{R::slots}; ++j) {
        const uint32_t factor = shared.b[j / 2 * tile_size + 2 * pair + j % 2];
        PQ_UNROLL
        for (int i = 0; i < int{R::slots}; ++i) {
          sums[i] += factor * diagonal[(i / 2 - j / 2) * int{tile_size} + i % 2 - j % 2];
        }
      }
    }
    hw::sync_warp();
    return sums;
  }
};

/// Splitting the output index as 8v + u turns one product into a product of matrices:
///   c[8v + u] = sum over k < n of a[8v + k] * s[u - k].
/// The left one's rows are overlapping windows of a, and the right one is a Toeplitz strip of s.
/// Neither is ever written out: both are read from byte strings in shared memory. Rows g and g + 8
/// of an `mma` take two planes of bytes, so no part of it is idle.
template <class R>
struct Tensor {
  static constexpr Unit unit = Unit::int8_tensor;
  using Ring = R;
  using Poly = R::Poly;
  static constexpr unsigned depth = 32;
  static constexpr unsigned steps = divide_up(R::n, depth);
  static constexpr unsigned min_architecture = 75;
  static_assert(int64_t{255} * 128 * R::n <= INT32_MAX, "the sums must be exact");

  /// Two periods of a. What follows them meets only zeros, or makes junk coefficients.
  using Plane = std::array<uint8_t, tile_size*(R::tiles + 1) + depth * steps>;

  struct alignas(16) Shared {
    std::array<Plane, R::form.residue_bytes()> planes;
    /// Byte x is s[7 - x].
    std::array<int8_t, depth * steps + 16> reversed;
  };

  /// The planes are the two halves of the output.
  static PQ_DEVICE Poly narrow(const Poly& a, const Poly& s) {
    constexpr unsigned half = divide_up(R::tiles, 2);
    Plane& plane = hw::warp_shared<Shared>().planes[0];
    write_plane(a, plane);
    const auto sums = multiply<half>(plane.data(), plane.data() + tile_size * half, s);
    return R::make(
        [&](unsigned slot) { return sums[slot / 2 % half][slot / 2 / half * 2 + slot % 2]; });
  }

  /// The planes are the low and the high bytes. Their sum wraps, so it is unsigned.
  static PQ_DEVICE Poly wide(const Poly& a, const Poly& s) {
    auto& [low, high] = hw::warp_shared<Shared>().planes;
    write_plane(a, low);
    write_plane(map(a, [](int32_t x) { return x >> 8; }), high);
    const auto sums = multiply<R::tiles>(low.data(), high.data(), s);
    return R::make([&](unsigned slot) {
      return sums[slot / 2][slot % 2] + (static_cast<uint32_t>(sums[slot / 2][2 + slot % 2]) << 8);
    });
  }

  /// The product of the two high bytes vanishes.
  static PQ_DEVICE Poly full(const Poly& a, const Poly& b) {
    const Poly carried = narrow(a, map(b, [](int32_t x) { return (x + 128) >> 8; }));
    return map(wide(a, b), carried, [](uint32_t x, uint32_t y) { return x + (y << 8); });
  }

 private:
  static PQ_DEVICE void write_plane(const Poly& a, Plane& plane) {
    write_period<0>(a, plane);
    write_period<R::n>(map(a, [](int32_t x) { return R::wrapped_residue(x); }), plane);
  }

  template <unsigned start>
  static PQ_DEVICE void write_period(const Poly& a, Plane& plane) {
    PQ_UNROLL
    for (unsigned slot = 0; slot < R::slots; ++slot) {
      uint8_t* place = &plane[start + index_of(slot)];
      if (start % 2 == 1 || (slot / 2 + 1) * tile_size > R::n) {
        if (is_below(slot, R::n)) {
          *place = static_cast<uint8_t>(a[slot]);
        }
      } else if (slot % 2 == 0) {
        *reinterpret_cast<uint16_t*>(place) = hw::pick_bytes(a[slot], a[slot + 1], 0x40);
      }
    }
  }

  /// Lane 4g + t takes terms 8t to 8t + 7 of a step, for column g.
  static PQ_DEVICE hw::Fragment<2> toeplitz(const Shared& shared, unsigned step) {
    const unsigned first_term = 8 * (hw::lane() % 4);
    const unsigned start = first_term + 7 - hw::lane() / 4;
    const auto* words =
        reinterpret_cast<const uint32_t*>(shared.reversed.data() + depth * step) + start / 4;
    hw::Fragment<2> terms;
    PQ_UNROLL
    for (unsigned i = 0; i < 2; ++i) {
      terms[i] = hw::funnel_right(words[i], words[i + 1], 8 * start);
      if (depth * (step + 1) > R::n) {
        const int live = static_cast<int>(R::n - depth * step - first_term - 4 * i);
        terms[i] &= static_cast<uint32_t>((uint64_t{1} << 8 * std::clamp(live, 0, 4)) - 1);
      }
    }
    return terms;
  }

  /// One tile further is two steps further, so a fragment of windows serves every tile.
  template <unsigned tiles>
  static PQ_DEVICE std::array<hw::IntSums, tiles> multiply(const uint8_t* upper,
                                                           const uint8_t* lower, const Poly& s) {
    Shared& shared = hw::warp_shared<Shared>();
    R::for_each(s, [&](unsigned i, int32_t x) {
      shared.reversed[R::n + 7 - i] = static_cast<int8_t>(R::wrapped(x));
    });
    if (hw::lane() < 4) {
      shared.reversed[7 - index_of(0)] = static_cast<int8_t>(s[0]);
      shared.reversed[7 - index_of(1)] = static_cast<int8_t>(s[1]);
    }
    hw::sync_warp();

    std::array<hw::Fragment<2>, steps> strip;
    std::array<hw::IntSums, tiles> sums{};
    PQ_UNROLL
    for (unsigned place = 0; place < steps + 2 * (tiles - 1); ++place) {
      if (place < steps) {
        strip[place] = toeplitz(shared, place);
      }
      const unsigned start = depth * place + 8 * (hw::lane() / 4 + hw::lane() % 4);
      const auto* above = reinterpret_cast<const uint32_t*>(upper + start);
      const auto* below = reinterpret_cast<const uint32_t*>(lower + start);
      const hw::Fragment<4> windows{above[0], below[0], above[1], below[1]};
      PQ_UNROLL
      for (unsigned tile = 0; tile < tiles; ++tile) {
        if (const unsigned step = place - 2 * tile; step < steps) {
          sums[tile] = hw::mma_u8_s8(windows, strip[step], sums[tile]);
        }
      }
    }
    hw::sync_warp();
    return sums;
  }
};

/// For a kernel that holds `extra` polynomials in registers while it multiplies two.
template <class Method>
constexpr KernelTraits product_traits(unsigned extra, size_t more_shared = 0) {
  const unsigned registers = 32 + (5 + extra) * Method::Ring::slots;
  return {.default_block = 128,
          .max_block = registers <= 128   ? 512U
                       : registers <= 168 ? 384U
                                          : 256U,
          .min_architecture = Method::min_architecture,
          .shared_per_warp = sizeof(typename Method::Shared) + more_shared,
          .unit = unit_of<Method>()};
}

template <class Method, class Poly>
PQ_DEVICE Poly residues_by_small(const Poly& a, const Poly& s) {
  if constexpr (Method::Ring::form.residue_bytes() == 1) {
    return Method::narrow(a, s);
  } else {
    return Method::wide(a, s);
  }
}

/// The products of a kernel that gives each warp an item, and multiplies by polynomials of the
/// item's key: one of each kind that it names. A method for a shared key specialises this.
template <class Method, Operands... kinds>
class KeyProducts {
  using R = Method::Ring;

 public:
  static constexpr KernelTraits traits(unsigned extra, size_t more_shared = 0) {
    return product_traits<Method>(extra, more_shared);
  }

  /// Calls `work(products, i)` for every i < count. `shared_per_warp` is the kernel's trait.
  template <class Work>
  static PQ_DEVICE void for_each(size_t count, size_t /*shared_per_warp*/, Work work) {
    hw::for_each_by_warp(count, [&](size_t index) { work(KeyProducts(), index); });
  }

  /// `key()` gives the key's polynomial. The product need not be reduced.
  template <Operands kind, class Key>
  PQ_DEVICE R::Poly multiply(Key key, const R::Poly& each) const {
    if constexpr (kind == Operands::full_by_full) {
      return Method::full(each, key());
    } else if constexpr (kind == Operands::ternary_by_digits) {
      return Method::narrow(each, key());
    } else if constexpr (kind == Operands::full_by_small) {
      return residues_by_small<Method>(key(), each);
    } else {
      return residues_by_small<Method>(each, key());
    }
  }
};

struct PolymulArgs {
  size_t count;
  Items full;
  Items small;
  Items output;
};

/// The product alone, between padded arrays.
template <RingMethod Method>
struct Polymul {
  using R = Method::Ring;
  using Args = PolymulArgs;
  static constexpr KernelTraits traits = product_traits<Method>(0);

  static Writes writes(const Args& args) { return {args.output}; }

  static PQ_DEVICE void run(const Args& args) {
    hw::for_each_by_warp(args.count, [&](size_t index) {
      const auto a = R::load(hw::item<typename R::Residue>(args.full, index));
      const auto s = R::load(hw::item<int8_t>(args.small, index));
      R::store(map(residues_by_small<Method>(a, s), [](int32_t x) { return R::reduce(x); }),
               hw::item<typename R::Residue>(args.output, index));
    });
  }
};

/// The schoolbook product with a block to an item, for a batch that would leave schedulers idle.
template <class R>
struct PolymulByBlock : Polymul<Schoolbook<R>> {
  using Shared = Schoolbook<R>::Shared;

  static PQ_DEVICE void run(const PolymulArgs& args) {
    for (size_t index = hw::block_index(); index < args.count; index += hw::grid_blocks()) {
      const auto a = R::load(hw::item<typename R::Residue>(args.full, index));
      const auto s = R::load(hw::item<int8_t>(args.small, index));
      auto sums = Schoolbook<R>::part(a, s, hw::uniform(hw::warp_index()), hw::block_warps());
      R::for_each(sums, [](unsigned i, int32_t x) { hw::warp_shared<Shared>().b[i] = x; });
      hw::sync_block();
      if (hw::warp_index() == 0) {
        for (unsigned other = 1; other < hw::block_warps(); ++other) {
          const Shared& theirs = (&hw::warp_shared<Shared>())[other];
          sums = R::make([&](unsigned slot) { return sums[slot] + theirs.b[index_of(slot)]; });
        }
        R::store(map(sums, [](int32_t x) { return R::reduce(x); }),
                 hw::item<typename R::Residue>(args.output, index));
      }
      hw::sync_block();
    }
  }
};

}  // namespace pqbench::PQ_TARGET::ring
