// TensorTRU's product alone (TensorCrypto, algorithms 3 to 9), as one kernel. The items are the
// rows of a matrix, which is multiplied by that of the shared operand.
//
// A thread block expands a slab of columns once. Then each group of four warps takes 64 items at a
// time, straight from memory into registers. The second group starts late, so that one
// stores while the other multiplies.
#pragma once

#include "kernels/product/tensortru/slab.hpp"

namespace pqbench::PQ_TARGET::tensortru {

inline constexpr unsigned group_rows = 16 * hw::wgmma::group_warps;

struct GemmArgs {
  size_t count;
  SharedOperand shared;
  Items rows;    ///< Signed bytes, padded with zeros.
  Items output;  ///< A high limb's product is added to what the low one's pass stored.
};

struct Tiling {
  unsigned width;   ///< Of a tile, in columns.
  unsigned tiles;   ///< Side by side in a slab.
  unsigned lead;    ///< How many tiles along k are loaded at once, while as many are multiplied.
  unsigned groups;  ///< In a block, by default.
};

/// The launch gives the shared memory, which depends on n.
template <class Cores, bool is_dense, Tiling tiling>
struct Gemm {
  using Matrix = Slab<Cores, is_dense, tiling.width, tiling.tiles>;
  using Args = GemmArgs;
  static constexpr unsigned group_threads = hw::wgmma::group_threads;
  static constexpr KernelTraits traits{.default_block = tiling.groups * group_threads,
                                       .max_block = std::max(2U, tiling.groups) * group_threads,
                                       .block_multiple = group_threads,
                                       .passes = UINT16_MAX,
                                       .unit = Cores::unit};

  static constexpr unsigned depth_of(const ProductForm& form) {
    return round_up(divide_up(form.n, tile_depth), tiling.lead);
  }
  static constexpr unsigned slabs_of(const ProductForm& form) {
    return divide_up(form.n, Matrix::columns);
  }

  static Writes writes(const Args& args) { return {args.output}; }

  static PQ_DEVICE void run(const Args& args) {
    const Matrix matrix(depth_of(args.shared.form));
    const unsigned slabs = slabs_of(args.shared.form);
    // Neighbouring blocks take the same items, so L2 serves all but the first.
    const unsigned teams = std::max(1U, hw::grid_blocks() / slabs);
    const unsigned team = hw::block_index() / slabs;
    const unsigned group = hw::uniform(hw::thread_index() / group_threads);
    const unsigned groups = hw::block_threads() / group_threads;
    const size_t start = size_t{group_rows} * (group * teams + team);
    const size_t step = size_t{group_rows} * teams * groups;
    const bool has_second = groups > 1 && size_t{group_rows} * (teams + team) < args.count;
    if (team == teams || size_t{group_rows} * team >= args.count) {
      return;
    }
    for (unsigned slab = hw::block_index() % slabs; slab < slabs; slab += hw::grid_blocks()) {
      prefetch(args, start);
      Loaded next = load(args, rows_at(args, start), 0);
      matrix.fill(args.shared, slab * Matrix::columns);
      hw::sync_block();
      if (group == 1 && has_second) {
        hw::wgmma::wait_for_turn();
      }
      for (size_t first = start; first < args.count; first += step) {
        prefetch(args, first + step);
        const Sums sums = multiply(args, matrix, first, next);
        if (first == start && group == 0 && has_second) {
          hw::wgmma::pass_turn();
        }
        next = load(args, rows_at(args, first + step), 0);
        if (args.shared.limb.shift == 0) {
          store</*adds=*/false>(args, first, slab * Matrix::columns, sums);
        } else {
          store</*adds=*/true>(args, first, slab * Matrix::columns, sums);
        }
      }
      hw::sync_block();
    }
  }

 private:
  using Sums =
      std::array<hw::wgmma::Strip<typename Cores::Sums, Matrix::cores_across>, tiling.tiles>;
  /// For each tile along k, 16 coefficients of the lane's upper row and of its lower one.
  using Loaded = std::array<std::array<hw::Words<4>, 2>, tiling.lead>;
  using Rows = std::array<const hw::Words<4>*, 2>;
  static constexpr unsigned steps = Matrix::cores_deep / 2;

  static PQ_DEVICE unsigned own_row(unsigned half) {
    return hw::warp_index() % hw::wgmma::group_warps * 16 + 8 * half + hw::lane() / 4;
  }

  static PQ_DEVICE void prefetch(const Args& args, size_t first) {
    const size_t end = std::min(first + group_rows, args.count) * args.rows.stride;
    PQ_UNROLL_BY(1)
    for (size_t at = first * args.rows.stride + 128 * (hw::thread_index() % group_threads);
         at < end; at += 128 * group_threads) {
      hw::prefetch(args.rows.base + at);
    }
  }

  /// Rows past the last item repeat it, and are not stored.
  static PQ_DEVICE Rows rows_at(const Args& args, size_t first) {
    const auto row = [&](unsigned half) {
      const size_t index = std::min(first + own_row(half), args.count - 1);
      return hw::item<hw::Words<4>>(args.rows, index) + hw::lane() % 4;
    };
    return {row(0), row(1)};
  }

  static PQ_DEVICE Loaded load(const Args& args, const Rows& rows, unsigned down) {
    Loaded loaded{};
    PQ_UNROLL
    for (unsigned i = 0; i < tiling.lead; ++i) {
      if (tile_depth * (down + i) + 16 * (hw::lane() % 4) < args.shared.form.n) {
        loaded[i] = {hw::load_here(rows[0] + 4 * i), hw::load_here(rows[1] + 4 * i)};
      }
    }
    return loaded;
  }

  /// `next` is the items' first load.
  static PQ_DEVICE Sums multiply(const Args& args, const Matrix& matrix, size_t first,
                                 Loaded next) {
    Rows rows = rows_at(args, first);
    Sums sums;
    PQ_UNROLL
    for (unsigned i = 0; i < tiling.tiles * Matrix::cores_across; ++i) {
      sums[i / Matrix::cores_across][i % Matrix::cores_across] = {Cores::bias, Cores::bias,
                                                                  Cores::bias, Cores::bias};
    }
    PQ_UNROLL_BY(1)
    for (unsigned down = 0; down < depth_of(args.shared.form); down += tiling.lead) {
      auto fragments = as_fragments(next);
      rows = {rows[0] + 4 * tiling.lead, rows[1] + 4 * tiling.lead};
      next = load(args, rows, down + tiling.lead);
      hw::wgmma::together(sums, fragments, [&] {
        PQ_UNROLL
        for (unsigned i = 0; i < fragments.size(); ++i) {
          const unsigned core = 2 * (steps - 1 - i % steps) * Matrix::k_stride;
          PQ_UNROLL
          for (unsigned across = 0; across < tiling.tiles; ++across) {
            hw::wgmma::add_product<Matrix::k_stride>(sums[across], fragments[i],
                                                     matrix.tile(down + i / steps, across) + core);
          }
        }
      });
    }
    return sums;
  }

  /// A step's two halves are swapped, as the slab's cores go backwards.
  static PQ_DEVICE auto as_fragments(const Loaded& loaded) {
    std::array<hw::Fragment<4>, tiling.lead * steps> fragments;
    PQ_UNROLL
    for (unsigned i = 0; i < tiling.lead; ++i) {
      const auto upper = Cores::from_bytes(loaded[i][0]);
      const auto lower = Cores::from_bytes(loaded[i][1]);
      PQ_UNROLL
      for (unsigned step = 0; step < steps; ++step) {
        fragments[i * steps + step] = {upper[2 * step + 1], lower[2 * step + 1], upper[2 * step],
                                       lower[2 * step]};
      }
    }
    return fragments;
  }

  /// Free of branches but for the padding: the tensor cores may be waiting.
  template <bool adds>
  static PQ_DEVICE void store(const Args& args, size_t first, unsigned first_column,
                              const Sums& sums) {
    using Run = hw::Words<Matrix::run / Cores::in_word>;
    const ProductForm& form = args.shared.form;
    const unsigned own_column = first_column + Matrix::column(0, hw::lane() % 4 * 2);
    PQ_UNROLL
    for (unsigned half = 0; half < 2; ++half) {
      const size_t index = std::min(first + own_row(half), args.count - 1);
      const unsigned end = index == first + own_row(half) ? form.padded() : 0;
      auto* row = hw::item<typename Cores::Residue>(args.output, index);
      PQ_UNROLL
      for (unsigned i = 0; i < tiling.tiles * Matrix::runs; ++i) {
        const unsigned across = i / Matrix::runs;
        const unsigned core = i % Matrix::runs;
        const unsigned offset = across * tiling.width + Matrix::column(core, 0);
        auto* place = reinterpret_cast<Run*>(row + own_column + offset);
        const bool is_kept = own_column + offset < end;
        Run run = adds && is_kept ? *place : Run{};
        PQ_UNROLL
        for (unsigned w = 0; w < run.word.size(); ++w) {
          std::array<typename Cores::Sums::value_type, Cores::in_word> values;
          PQ_UNROLL
          for (unsigned e = 0; e < values.size(); ++e) {
            const unsigned at = w * Cores::in_word + e;
            values[e] = sums[across][core + at / 2 * Matrix::runs][2 * half + at % 2];
          }
          run.word[w] = Cores::residues(values.data(), adds ? args.shared.limb.shift : 0, form.q,
                                        run.word[w]);
        }
        if (is_kept) {
          *place = run;
        }
      }
      if (form.n - first_column < Matrix::columns) {
        hw::sync_warp();
        PQ_UNROLL_BY(1)
        for (unsigned i = form.n + hw::lane() % 4; i < end; i += 4) {
          row[i] = 0;
        }
      }
    }
  }
};

}  // namespace pqbench::PQ_TARGET::tensortru
