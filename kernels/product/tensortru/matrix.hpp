// TensorTRU (TensorCrypto, algorithms 3 to 9). The operand that a batch shares is expanded into a
// matrix, padded with zeros. The items are the rows of another, and the two are multiplied.
//
// The matrix is stored as the `mma` fragments that read it. Both of its indices are dealt out in
// blocks of 64, a run to each of four lanes, so that items move in whole 16-byte words.
#pragma once

#include <algorithm>

#include "kernels/product/tensortru/cores.hpp"

namespace pqbench::PQ_TARGET::tensortru {

inline constexpr unsigned block_size = 4 * run_length;
inline constexpr unsigned column_tiles = block_size / 8;
inline constexpr unsigned tile_rows = 16;

/// A fragment of 16 rows, or the fragments of two tiles of columns.
using Quads = std::array<hw::Words<4>, warp_size>;
/// What one step multiplies into a block of columns.
using Strip = std::array<Quads, column_tiles / 2>;

struct ExpandArgs {
  size_t count;  ///< Of blocks of the matrix, times the tile pairs in one.
  ProductForm form;
  Limb limb;
  const std::byte* operand;
  Strip* matrix;  ///< By block of columns, then by step.
};

/// Algorithm 4. A warp writes two tiles of columns of one block.
template <class Cores>
struct Expand {
  static constexpr KernelTraits traits{.max_block = 256, .unit = Unit::memory};
  using Args = ExpandArgs;

  /// What coefficient k of an item adds to coefficient i of its product.
  static PQ_DEVICE int32_t entry(const Args& args, unsigned k, unsigned i) {
    const unsigned n = args.form.n;
    const bool is_dense = args.form.structure == Structure::dense;
    const unsigned place = k >= n || i >= n ? 0
                           : is_dense       ? k * args.form.padded() + i
                                            : i - k + (i < k ? n : 0);
    const int32_t value =
        limb_of(args.limb,
                args.limb.stored_bytes == 1
                    ? centre_bytes(args.limb, reinterpret_cast<const uint8_t*>(args.operand)[place])
                    : reinterpret_cast<const uint16_t*>(args.operand)[place]);
    const bool is_negated = args.form.structure == Structure::negacyclic && i < k;
    return k >= n || i >= n ? 0 : is_negated ? -value : value;
  }

  static Writes writes(const Args& args) {
    return {Items{reinterpret_cast<std::byte*>(args.matrix)}};
  }

  static PQ_DEVICE void run(const Args& args) {
    const unsigned blocks = divide_up(args.form.n, block_size);
    const unsigned lane = hw::lane();
    hw::for_each_by_warp(args.count, [&](unsigned index) {
      const unsigned pair = index % (column_tiles / 2);
      const unsigned block = index / (column_tiles / 2);
      std::array<typename Cores::Packed, 2> tiles;
      PQ_UNROLL
      for (unsigned tile = 0; tile < 2; ++tile) {
        const unsigned i = block / blocks * block_size + lane / 8 * run_length +
                           2 * (2 * pair + tile) + lane / 4 % 2;
        Run run;
        PQ_UNROLL
        for (unsigned k = 0; k < run_length; ++k) {
          run[k] = entry(args, block % blocks * block_size + lane % 4 * run_length + k, i);
        }
        tiles[tile] = Cores::pack(run);
      }
      PQ_UNROLL
      for (unsigned step = 0; step < Cores::steps_in_run; ++step) {
        args.matrix[block * Cores::steps_in_run + step][pair][lane] = {
            tiles[0][2 * step], tiles[0][2 * step + 1], tiles[1][2 * step], tiles[1][2 * step + 1]};
      }
    });
  }
};

struct MultiplyArgs {
  size_t count;
  ProductForm form;
  const Strip* matrix;
  Limb limb;
  Items rows;
  Weight weight;
  Items output;
};

/// Algorithms 3, 5 and 6 in one. Each warp converts 16 items into shared memory. Then each takes
/// `row_tiles` warps' items times a block of columns at a time, with the matrix coming from L2.
/// The launch gives the shared memory, which depends on n.
template <class Cores, unsigned row_tiles>
struct Multiply {
  static constexpr KernelTraits traits{.default_block = 2 * row_tiles * warp_size,
                                       .max_block = 256,
                                       .block_multiple = row_tiles * warp_size,
                                       .passes = 64,
                                       .unit = Cores::unit};
  using Args = MultiplyArgs;
  using Sums = std::array<std::array<typename Cores::Sums, column_tiles>, row_tiles>;
  using LaneStrip = std::array<hw::Words<4>, column_tiles / 2>;

  static constexpr unsigned steps_of(const ProductForm& form) {
    return divide_up(form.n, block_size) * Cores::steps_in_run;
  }

  static Writes writes(const Args& args) { return {args.output}; }

  static PQ_DEVICE void run(const Args& args) {
    const unsigned blocks = divide_up(args.form.n, block_size);
    const unsigned steps = steps_of(args.form);
    const unsigned warps = hw::block_warps();
    const unsigned groups = warps / row_tiles;
    auto* staged = reinterpret_cast<Quads*>(hw::shared_memory());
    // Where there are more thread blocks than loads of items, several share one.
    const size_t loads = divide_up(args.count, tile_rows * warps);
    const auto parts = static_cast<unsigned>(std::max<size_t>(1, hw::grid_blocks() / loads));
    const unsigned part = hw::block_index() % parts;

    prefetch(args, (size_t{hw::block_index()} / parts * warps + hw::warp_index()) * tile_rows);
    for (size_t load = hw::block_index() / parts; load < loads; load += hw::grid_blocks()) {
      const size_t first = load * warps * tile_rows;
      const size_t own = first + hw::warp_index() * tile_rows;
      stage(args, own, staged + hw::warp_index() * steps);
      prefetch(args, own + size_t{hw::grid_blocks()} * warps * tile_rows);
      hw::sync_block();
      for (unsigned unit = part * warps + hw::warp_index(); unit < groups * blocks;
           unit += parts * warps) {
        const unsigned first_tile = unit % groups * row_tiles;
        const unsigned block = unit / groups;
        if (const size_t row = first + first_tile * tile_rows; row < args.count) {
          store(args, row, block,
                multiply(staged + first_tile * steps, args.matrix + block * steps, steps));
        }
      }
      hw::sync_block();
    }
  }

 private:
  /// Past the last item, or past its padding, it repeats what came last: no such product is kept.
  static PQ_DEVICE void stage(const Args& args, size_t first, Quads* fragments) {
    const auto row = [&](unsigned i) {
      return hw::item<std::byte>(args.rows, std::min(first + hw::lane() / 4 + i, args.count - 1));
    };
    const std::byte* upper_row = row(0);
    const std::byte* lower_row = row(8);
    PQ_UNROLL_BY(4)
    for (unsigned block = 0; block < divide_up(args.form.n, block_size); ++block) {
      const unsigned run = std::min(4 * block + hw::lane() % 4, (args.form.n - 1) / run_length);
      const auto upper = Cores::load(args.limb, upper_row, run);
      const auto lower = Cores::load(args.limb, lower_row, run);
      PQ_UNROLL
      for (unsigned step = 0; step < Cores::steps_in_run; ++step) {
        fragments[block * Cores::steps_in_run + step][hw::lane()] = {
            upper[2 * step], lower[2 * step], upper[2 * step + 1], lower[2 * step + 1]};
      }
    }
  }

  static PQ_DEVICE void prefetch(const Args& args, size_t first) {
    const size_t end = std::min(first + tile_rows, args.count) * args.rows.stride;
    for (size_t at = first * args.rows.stride + 128 * hw::lane(); at < end; at += 128 * warp_size) {
      hw::prefetch(args.rows.base + at);
    }
  }

  static PQ_DEVICE LaneStrip fetch(const Strip& strip) {
    LaneStrip mine;
    PQ_UNROLL
    for (unsigned pair = 0; pair < mine.size(); ++pair) {
      mine[pair] = hw::load_here(&strip[pair][hw::lane()]);
    }
    return mine;
  }

  /// Strips are fetched some steps ahead, which covers L2's latency. One tile's steps are short.
  static PQ_DEVICE Sums multiply(const Quads* rows, const Strip* strips, unsigned steps) {
    constexpr unsigned lead = row_tiles == 1 ? Cores::steps_in_run : 2;
    Sums sums{};
    std::array<LaneStrip, lead> ahead;
    PQ_UNROLL
    for (unsigned step = 0; step < lead; ++step) {
      ahead[step] = fetch(strips[step]);
    }
    PQ_UNROLL_BY(1)
    for (unsigned done = 0; done < steps; done += lead) {
      PQ_UNROLL
      for (unsigned step = 0; step < lead; ++step) {
        const LaneStrip strip = ahead[step];
        ahead[step] = fetch(strips[std::min(done + lead, steps - lead) + step]);
        PQ_UNROLL
        for (unsigned i = 0; i < row_tiles; ++i) {
          const hw::Words<4> items = rows[i * steps + done + step][hw::lane()];
          PQ_UNROLL
          for (unsigned j = 0; j < column_tiles; ++j) {
            sums[i][j] = Cores::mma(items.word, hw::part<2>(strip[j / 2].word, j % 2), sums[i][j]);
          }
        }
      }
    }
    return sums;
  }

  static PQ_DEVICE void store(const Args& args, size_t first, unsigned block, const Sums& sums) {
    const unsigned column = block * block_size + hw::lane() % 4 * run_length;
    PQ_UNROLL
    for (unsigned half = 0; half < 2 * row_tiles; ++half) {
      Run run;
      PQ_UNROLL
      for (unsigned i = 0; i < run_length; ++i) {
        run[i] = static_cast<int32_t>(sums[half / 2][i / 2][half % 2 * 2 + i % 2]);
      }
      const size_t row = first + 8 * half + hw::lane() / 4;
      if (row < args.count && column < args.form.n) {
        Cores::store(run, args.weight, args.form.q,
                     hw::item<typename Cores::Residue>(args.output, row) + column);
      }
    }
  }
};

}  // namespace pqbench::PQ_TARGET::tensortru
