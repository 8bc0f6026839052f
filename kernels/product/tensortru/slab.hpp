// The shared operand as a matrix (TensorCrypto, algorithm 4): the columns that one thread block
// makes, laid out in its shared memory as the cores that `wgmma` reads.
//
// Both indices are dealt out so that a lane's coefficients are consecutive, and items move in
// whole 16-byte words. Entry (k, i) of a cyclic matrix depends only on i - k. So tiles on one
// diagonal are stored once, and within a tile most cores are too: 31 kB serve 512 x 256 entries.
#pragma once

#include <algorithm>

#include "kernels/hw/wgmma.hpp"
#include "kernels/product/tensortru/cores.hpp"

namespace pqbench::PQ_TARGET::tensortru {

/// A tile's extent along k. Of these, each of four lanes takes 16 in a row.
inline constexpr unsigned tile_depth = 64;

struct SharedOperand {
  ProductForm form;
  Limb limb;
  const std::byte* values;
};

/// `tiles` side by side, each `width` columns, by `depth` tiles along k.
template <class Cores, bool is_dense, unsigned width, unsigned tiles>
class Slab {
  static_assert(width == tile_depth || tiles == 1, "a diagonal needs square tiles");
  using Core = hw::wgmma::Core;

 public:
  static constexpr unsigned columns = width * tiles;
  static constexpr unsigned cores_across = width / 8;
  static constexpr unsigned cores_deep = 16 / Cores::in_word;
  /// A lane's sums in one row of a tile are `runs` runs of consecutive columns.
  static constexpr unsigned run = std::min(width / 4, 4 * Cores::in_word);
  static constexpr unsigned runs = width / 4 / run;
  /// Cores go backwards along k, so that this stride is positive for a cyclic matrix.
  static constexpr unsigned k_stride = is_dense ? cores_across : runs * Cores::in_word / 2;

  /// The spare cores are never read. compute-sanitizer takes a step's two halves not to overlap.
  static constexpr size_t bytes(unsigned depth) {
    return (cores(depth) + cores_across - k_stride) * sizeof(Core);
  }

  /// The column of a tile that is column r of its core j.
  static constexpr unsigned column(unsigned j, unsigned r) {
    return j % runs * 4 * run + r / 2 * run + j / runs * 2 + r % 2;
  }

  PQ_DEVICE explicit Slab(unsigned depth) : depth_(depth) {}

  /// Of tile `across`, in row `down` of tiles: the first core of its last coefficients along k.
  [[nodiscard]] PQ_DEVICE const Core* tile(unsigned down, unsigned across) const {
    return stored() + ((depth_ - 1 - down) * (is_dense ? tiles : 1) + across) * tile_cores;
  }

  /// For the whole block to call, between barriers.
  PQ_DEVICE void fill(const SharedOperand& operand, unsigned first_column) const {
    PQ_UNROLL_BY(4)
    for (unsigned at = hw::thread_index(); at < 8 * cores(depth_); at += hw::block_threads()) {
      const unsigned index = at / 8 / tile_cores;
      const unsigned place = at / 8 % tile_cores;
      // A shared core is filled in as the one that it is in the first column of tiles, and last
      // along k. Those may lie outside the matrix, and the indices wrap.
      const unsigned down = depth_ - 1 - (is_dense ? index / tiles : index);
      const unsigned deep = cores_deep - 1 - (is_dense ? place / cores_across : 0);
      const unsigned i = first_column + (is_dense ? index % tiles * width : 0) +
                         column(is_dense ? place % cores_across : place, at % 8);
      hw::Words<4> row;
      PQ_UNROLL
      for (unsigned t = 0; t < 4; ++t) {
        std::array<int32_t, Cores::in_word> values;
        PQ_UNROLL
        for (unsigned e = 0; e < values.size(); ++e) {
          values[e] = entry(operand, down * tile_depth + 16 * t + deep * Cores::in_word + e, i);
        }
        row.word[t] = Cores::pack(values.data());
      }
      stored()[at / 8][at % 8] = row;
    }
    hw::wgmma::publish_cores();
  }

 private:
  static constexpr unsigned tile_cores = cores_across + (cores_deep - 1) * k_stride;

  static constexpr unsigned cores(unsigned depth) {
    return (is_dense ? depth * tiles : depth + tiles - 1) * tile_cores;
  }

  static PQ_DEVICE Core* stored() { return reinterpret_cast<Core*>(hw::shared_memory()); }

  /// What coefficient k of an item adds to coefficient i of its product. An entry outside the
  /// matrix meets only an item's padding, or makes a column that is not kept.
  static PQ_DEVICE int32_t entry(const SharedOperand& operand, unsigned k, unsigned i) {
    const unsigned n = operand.form.n;
    const bool wraps = !is_dense && static_cast<int>(i - k) < 0;
    const unsigned place = is_dense
                               ? std::min(k, n - 1) * operand.form.padded() + std::min(i, n - 1)
                               : std::min(i - k + (wraps ? n : 0), n - 1);
    const int32_t value =
        limb_of(operand.limb,
                hw::load(reinterpret_cast<const typename Cores::Residue*>(operand.values) + place));
    return wraps && operand.form.structure == Structure::negacyclic ? -value : value;
  }

  unsigned depth_;
};

}  // namespace pqbench::PQ_TARGET::tensortru
