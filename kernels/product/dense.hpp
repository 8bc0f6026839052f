// Small row vectors times one matrix, on the integer units: the baseline of TensorCrypto's table 9.
// A warp holds eight vectors' products, and reads the matrix once for them all.
#pragma once

#include <algorithm>

#include "kernels/product/ring.hpp"

namespace pqbench::PQ_TARGET::dense {

struct SchoolbookArgs {
  size_t count;  ///< Of vectors.
  ProductForm form;
  Items matrix;  ///< An item is a row.
  Items vectors;
  Items output;
};

/// For n up to 64 * tiles, and a q that divides 2^16.
template <unsigned tiles>
struct Schoolbook {
  static constexpr unsigned group = 8;
  static constexpr KernelTraits traits{.default_block = 256, .max_block = 256, .unit = Unit::int32};
  using Args = SchoolbookArgs;
  using Row = hw::Fragment<tiles>;

  static PQ_DEVICE Row load_row(const Args& args, unsigned k) {
    const auto* pairs = hw::item<uint32_t>(args.matrix, std::min(k, args.form.n - 1));
    Row row;
    PQ_UNROLL
    for (unsigned tile = 0; tile < tiles; ++tile) {
      const unsigned pair = tile * warp_size + hw::lane();
      row[tile] = tile + 1 < tiles || pair < args.form.padded() / 2 ? hw::load(pairs + pair) : 0;
    }
    return row;
  }

  static Writes writes(const Args& args) { return {args.output}; }

  static PQ_DEVICE void run(const Args& args) {
    hw::for_each_by_warp(divide_up(args.count, group), [&](size_t index) {
      // Spare places repeat the last vector, and store the same.
      const auto vector = [&](unsigned v) { return std::min(group * index + v, args.count - 1); };
      std::array<hw::Fragment<2 * tiles>, group> sums{};
      Row next = load_row(args, 0);
      // Given two rows at once, the compiler would make this baseline a DP2A kernel.
      PQ_UNROLL_BY(1)
      for (unsigned k = 0; k < args.form.n; ++k) {
        const Row row = next;
        next = load_row(args, k + 1);
        PQ_UNROLL
        for (unsigned v = 0; v < group; ++v) {
          const uint32_t factor = hw::load(hw::item<int8_t>(args.vectors, vector(v)) + k);
          PQ_UNROLL
          for (unsigned slot = 0; slot < 2 * tiles; ++slot) {
            // A pair's high half does not reach the low 16 bits of a sum.
            sums[v][slot] += factor * (row[slot / 2] >> slot % 2 * 16);
          }
        }
      }
      PQ_UNROLL
      for (unsigned v = 0; v < group; ++v) {
        PQ_UNROLL
        for (unsigned slot = 0; slot < 2 * tiles; slot += 2) {
          if (const unsigned i = ring::index_of(slot); i < args.form.padded()) {
            hw::item<uint32_t>(args.output, vector(v))[i / 2] =
                hw::pick_bytes(sums[v][slot], sums[v][slot + 1], 0x5410) &
                (args.form.q - 1) * 0x10001;
          }
        }
      }
    });
  }
};

}  // namespace pqbench::PQ_TARGET::dense
