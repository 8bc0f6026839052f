// Small row vectors times one matrix, on the integer units: the baseline of TensorCrypto's table 9.
// A warp makes 64 columns of a few vectors' products, and a lane 8 columns of a quarter of them.
#pragma once

#include <algorithm>

#include "base/product_form.hpp"
#include "kernels/hw/hw.hpp"

namespace pqbench::PQ_TARGET::dense {

struct SchoolbookArgs {
  size_t count;  ///< Of vectors.
  Items matrix;  ///< An item is a row.
  Items vectors;
  Items output;
};

/// For a q that divides 2^16. A lane holds `group` vectors, and loads `depth` rows at a time.
template <unsigned n, unsigned q, unsigned group, unsigned depth>
struct Schoolbook {
  static constexpr KernelTraits traits{.default_block = 128, .max_block = 384, .unit = Unit::int32};
  using Args = SchoolbookArgs;

  static constexpr size_t warps(size_t count) { return divide_up(count, 4 * group) * strips; }

  static Writes writes(const Args& args) { return {args.output}; }

  static PQ_DEVICE void run(const Args& args) {
    hw::for_each_by_warp(warps(args.count), [&](size_t index) {
      // Spare places repeat the last vector or the last columns, and store the same.
      const unsigned quad = std::min<unsigned>(index % strips * 8 + hw::lane() % 8, row_quads - 1);
      const size_t first =
          std::min((index / strips * 4 + hw::lane() / 8) * group, args.count - group);
      const auto* rows = reinterpret_cast<const hw::Words<4>*>(args.matrix.base) + quad;
      const auto* factors = hw::item<Factors>(args.vectors, first);
      Sums sums{};
      PQ_UNROLL_BY(1)
      for (unsigned done = 0; done < n / depth; ++done, rows += depth * row_quads, ++factors) {
        add_rows<depth>(rows, factors, sums);
      }
      add_rows<n % depth>(rows, factors, sums);
      PQ_UNROLL
      for (unsigned v = 0; v < group; ++v) {
        hw::Words<4> pairs;
        PQ_UNROLL
        for (unsigned i = 0; i < 4; ++i) {
          pairs.word[i] =
              hw::pick_bytes(sums[v][2 * i], sums[v][2 * i + 1], 0x5410) & (q - 1) * 0x10001;
        }
        hw::item<hw::Words<4>>(args.output, first + v)[quad] = pairs;
      }
    });
  }

 private:
  static constexpr unsigned padded = ProductForm{n, q, Structure::dense}.padded();
  static constexpr unsigned row_quads = padded / 8;
  static constexpr unsigned strips = divide_up(padded, 64);
  using Factors = hw::Words<depth / 4>;
  using Sums = std::array<hw::Fragment<8>, group>;

  template <unsigned count>
  static PQ_DEVICE void add_rows(const hw::Words<4>* rows, const Factors* factors, Sums& sums) {
    if constexpr (count > 0) {
      std::array<Factors, group> bytes;
      PQ_UNROLL
      for (unsigned v = 0; v < group; ++v) {
        bytes[v] = hw::load(factors + v * (padded / depth));
      }
      PQ_UNROLL
      for (unsigned k = 0; k < count; ++k) {
        const hw::Words<4> row = hw::load(rows + k * row_quads);
        PQ_UNROLL
        for (unsigned v = 0; v < group; ++v) {
          const uint32_t factor = static_cast<int8_t>(bytes[v].word[k / 4] >> k % 4 * 8);
          PQ_UNROLL
          for (unsigned i = 0; i < 8; ++i) {
            // A pair's other half does not reach the low 16 bits of a sum. Given a clean half, the
            // compiler would make this baseline a DP2A kernel.
            const uint32_t pair = row.word[i / 2];
            sums[v][i] += factor * (i % 2 == 0 ? pair : hw::funnel_right(pair, pair, 16));
          }
        }
      }
    }
  }
};

}  // namespace pqbench::PQ_TARGET::dense
