// TensorTRU inside a scheme's own kernel, between its unpacking and its packing. Each warp holds an
// item, as for any other method, and the block multiplies its items by the key's matrix together.
//
// The matrix is the left operand, so 8 items fill an `mma`, and a small batch spreads over many
// SMs. Its entries depend only on their diagonal, so its fragments are read from one line of words.
#pragma once

#include "kernels/product/ring_methods.hpp"
#include "kernels/product/tensortru/cores.hpp"

namespace pqbench::PQ_TARGET::tensortru {

/// The method, as a scheme's kernels name it.
template <class R>
struct Fused {
  using Ring = R;
  using Cores = CoresFor<R::q>;
  static constexpr Unit unit = Cores::unit;
  static constexpr unsigned min_architecture = 75;

  /// The output is cut into parts, of `tiles` tiles of 16 coefficients.
  static constexpr unsigned parts = 8;
  static constexpr unsigned tiles = divide_up(R::n, 16 * parts);
  static constexpr unsigned span = 16 * tiles * parts;
  static constexpr unsigned depth = ring::tile_size * R::tiles;

  struct alignas(16) Shared {
    /// The limbs of the item's polynomial.
    std::array<std::array<uint32_t, depth / Cores::in_word>, R::form.residue_bytes()> limbs;
    std::array<int16_t, span> product;
    std::array<uint32_t, 4> skew;  ///< Puts 8 warps' copies of a word in different banks.
  };
};

}  // namespace pqbench::PQ_TARGET::tensortru

namespace pqbench::PQ_TARGET::ring {

template <class R, Operands... kinds>
class KeyProducts<tensortru::Fused<R>, kinds...> {
  using Method = tensortru::Fused<R>;
  using Cores = Method::Cores;
  using Shared = Method::Shared;
  using Poly = R::Poly;
  using Limb = tensortru::Limb;
  using Passes = pqbench::tensortru::Passes;
  using Sums = std::array<typename Cores::Sums, Method::tiles>;

  /// Word `depth + d` has the entries on diagonals d, d - 1 and so on, as many as a word holds.
  using Line = std::array<uint32_t, Method::depth + Method::span + 4>;
  static constexpr unsigned all_lines = (Passes(R::form, kinds).shared_limbs() + ...);

 public:
  static constexpr KernelTraits traits(unsigned extra, size_t more_shared = 0) {
    KernelTraits traits = product_traits<Method>(extra, more_shared);
    traits.default_block = 8 * warp_size;
    traits.shared_per_block = all_lines * sizeof(Line);
    traits.passes = 64;
    return traits;
  }

  template <class Work>
  static PQ_DEVICE void for_each(size_t count, size_t shared_per_warp, Work work) {
    KeyProducts products(&hw::block_shared<Line>(shared_per_warp));
    hw::for_each_in_step(count, [&](size_t index) {
      work(products, index);
      products.has_keys_ = true;
    });
  }

  template <Operands kind, class Key>
  PQ_DEVICE Poly multiply(Key key, const Poly& each) const {
    constexpr Passes passes(R::form, kind);
    Line* lines = lines_ + first_line(kind);
    if (!has_keys_) {
      const Poly shared = key();
      PQ_UNROLL
      for (unsigned i = 0; i < passes.shared_limbs(); ++i) {
        write_line(shared, passes.shared_limb(i), lines[i]);
      }
    }
    PQ_UNROLL
    for (unsigned i = 0; i < passes.each_limbs(); ++i) {
      write_limb(each, passes.each_limb(i), hw::warp_shared<Shared>().limbs[i].data());
    }
    hw::sync_block();
    const unsigned warps = hw::block_warps();
    PQ_UNROLL_BY(1)
    for (unsigned unit = hw::uniform(hw::warp_index()); unit < Method::parts * divide_up(warps, 8);
         unit += warps) {
      multiply_part<kind>(lines, unit / Method::parts * 8, unit % Method::parts);
    }
    hw::sync_block();
    return R::load(hw::warp_shared<Shared>().product.data());
  }

 private:
  /// Diagonals outside the matrix meet zeros, but must be numbers.
  PQ_DEVICE explicit KeyProducts(Line* lines) : lines_(lines) {
    PQ_UNROLL_BY(1)
    for (unsigned i = hw::thread_index(); i < all_lines * sizeof(Line) / 16;
         i += hw::block_threads()) {
      reinterpret_cast<hw::Words<4>*>(lines)[i] = {};
    }
    hw::sync_block();
  }

  static constexpr unsigned first_line(Operands kind) {
    return ((kinds < kind ? Passes(R::form, kinds).shared_limbs() : 0) + ...);
  }

  static PQ_DEVICE uint32_t packed(int32_t first, int32_t second) {
    const std::array<int32_t, 4> values{first, second, 0, 0};
    return Cores::pack(values.data());
  }

  /// Every warp has the key, and writes some of it.
  static PQ_DEVICE void write_line(const Poly& key, Limb limb, Line& line) {
    using Input = Cores::Input;
    PQ_UNROLL
    for (unsigned slot = 0; slot < R::slots; ++slot) {
      if (slot / 2 % hw::block_warps() == hw::warp_index() && is_below(slot, R::n)) {
        const int32_t value = tensortru::limb_of(limb, key[slot]);
        const uint32_t both = packed(value, R::wrapped(value));
        auto* word = reinterpret_cast<Input*>(&line[Method::depth + index_of(slot)]);
        PQ_UNROLL
        for (unsigned e = 0; e < Cores::in_word; ++e) {
          Input* place = word + e * Cores::in_word + e;
          *place = static_cast<Input>(both);
          *(place - R::n * Cores::in_word) = static_cast<Input>(both >> 8 * sizeof(Input));
        }
      }
    }
  }

  static PQ_DEVICE void write_limb(const Poly& poly, Limb limb, uint32_t* words) {
    using Pair = std::conditional_t<Cores::in_word == 2, uint32_t, uint16_t>;
    const Poly clean = R::make([&](unsigned slot) { return tensortru::limb_of(limb, poly[slot]); });
    PQ_UNROLL
    for (unsigned slot = 0; slot < R::slots; slot += 2) {
      reinterpret_cast<Pair*>(words)[index_of(slot) / 2] =
          static_cast<Pair>(packed(clean[slot], clean[slot + 1]));
    }
  }

  /// One part of the products of 8 items. Past the block's last item, they repeat it.
  template <Operands kind>
  static PQ_DEVICE void multiply_part(const Line* lines, unsigned first_item, unsigned part) {
    constexpr Passes passes(R::form, kind);
    const auto item = [&](unsigned i) -> Shared& {
      return reinterpret_cast<Shared*>(
          hw::shared_memory())[std::min(first_item + i, hw::block_warps() - 1)];
    };
    const unsigned first_row = 16 * Method::tiles * part + hw::lane() / 4;
    const unsigned t = hw::lane() % 4;
    std::array<hw::IntSums, Method::tiles> totals{};
    PQ_UNROLL_BY(1)
    for (unsigned pass = 0; pass < passes.count(); ++pass) {
      const unsigned of_key = pass % passes.shared_limbs();
      const unsigned of_item = pass / passes.shared_limbs();
      const Sums sums =
          multiply_limbs(&lines[of_key][Method::depth + first_row - Cores::in_word * t],
                         item(hw::lane() / 4).limbs[of_item].data() + t);
      PQ_UNROLL
      for (unsigned i = 0; i < 4 * Method::tiles; ++i) {
        totals[i / 4][i % 4] += static_cast<int32_t>(sums[i / 4][i % 4])
                                << (of_key + of_item) * Limb::low(R::q).bits;
      }
    }
    constexpr bool wraps = std::has_single_bit(R::q);
    PQ_UNROLL
    for (unsigned i = 0; i < 4 * Method::tiles; ++i) {
      const int32_t total = totals[i / 4][i % 4];
      if (first_item + 2 * t + i % 2 < hw::block_warps()) {
        item(2 * t + i % 2).product[first_row + 8 * (i / 2)] =
            static_cast<int16_t>(wraps ? total : R::reduce(total));
      }
    }
  }

  /// A step along k moves every tile to another diagonal, so most of the words that it needs are in
  /// registers already. Word m of the window is 8 (m - 7) diagonals from the first tile's.
  static PQ_DEVICE Sums multiply_limbs(const uint32_t* diagonal, const uint32_t* item) {
    constexpr unsigned steps = 8 / Cores::in_word;
    constexpr unsigned half_step = Cores::in_word / 2;
    constexpr unsigned window_words = 2 * Method::tiles + 7;
    hw::Fragment<window_words> window;
    PQ_UNROLL
    for (unsigned m = 8; m < window_words; ++m) {
      window[m - 8] = diagonal[8 * (m - 7)];
    }
    Sums sums{};
    PQ_UNROLL_BY(2)
    for (unsigned chunk = 0; chunk < R::tiles; ++chunk, diagonal -= 64, item += 8 * steps) {
      PQ_UNROLL
      for (unsigned m = window_words; m-- > 0;) {
        window[m] = m >= 8 ? window[m - 8] : *(diagonal - 8 * (7 - m));
      }
      PQ_UNROLL
      for (unsigned step = 0; step < steps; ++step) {
        const hw::Fragment<2> b{item[8 * step], item[8 * step + 4]};
        PQ_UNROLL
        for (unsigned j = 0; j < Method::tiles; ++j) {
          const unsigned m = 7 + 2 * j - 2 * half_step * step;
          sums[j] = Cores::mma(
              {window[m], window[m + 1], window[m - half_step], window[m + 1 - half_step]}, b,
              sums[j]);
        }
      }
    }
    return sums;
  }

  Line* lines_;
  bool has_keys_ = false;
};

}  // namespace pqbench::PQ_TARGET::ring
