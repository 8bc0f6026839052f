// FrodoKEM's matrix products, by any method. Each multiplies a small matrix S of 8 rows by a
// full-size one, which is read from memory or consumed as it is generated.
#pragma once

#include "base/sizes.hpp"
#include "kernels/product/matrix_tiles.hpp"
#include "kernels/sample/matrix_rows.hpp"

namespace pqbench::PQ_TARGET::matmul {

/// Values that are held in `width` bytes each, of which only the lowest matter.
struct Strided {
  Items items{};
  unsigned width = 1;

  template <class T>
  [[nodiscard]] PQ_DEVICE T at(size_t index, unsigned place) const {
    return hw::load(reinterpret_cast<const T*>(hw::item<std::byte>(items, index) + place * width));
  }
};

struct ProductArgs {
  size_t count = 0;  ///< Of warps: for each item, `pieces`.
  unsigned pieces = 0;
  unsigned n = 0;        ///< S is 8 x n, and the other matrix has n rows. A multiple of 8.
  unsigned columns = 0;  ///< Of the other matrix. A multiple of 8.
  Strided small{};
  Items full{};  ///< 16-bit entries, or the generator's seed.
  Items output{};
  uint32_t mask = 0xFFFF;  ///< For 16-bit outputs.
};

/// A warp's shared memory: a tile, and the columns of S that meet its rows.
template <TileMethod Method, unsigned rows, unsigned stride>
struct alignas(16) Workspace {
  std::array<uint32_t, rows * stride> words;
  Method::Secret secret;

  /// Takes `present` columns of S, from `first` on, and zeros for the rest of the 32. So a tile's
  /// rows past the matrix's end may hold anything.
  PQ_DEVICE void load_secret(const ProductArgs& args, size_t index, unsigned first,
                             unsigned present) {
    const bool is_present = hw::lane() < present;
    SmallColumn column;
    PQ_UNROLL
    for (unsigned r = 0; r < small_rows; ++r) {
      column[r] = is_present ? args.small.at<int8_t>(index, r * args.n + first + hw::lane()) : 0;
    }
    secret.store(column);
  }

  [[nodiscard]] PQ_DEVICE Tile tile(unsigned first_row, unsigned first_word, unsigned width) const {
    return {&words[first_row * stride + first_word], stride, width};
  }
};

/// Stores sums as 16-bit entries, from column 2 * first_word on.
template <class Sums>
PQ_DEVICE void store_sums(const Sums& sums, const ProductArgs& args, size_t index,
                          unsigned first_word, unsigned words) {
  uint32_t* output = hw::item<uint32_t>(args.output, index) + first_word;
  sums.drain(words, [&](unsigned r, unsigned word, int32_t even, int32_t odd) {
    output[r * args.columns / 2 + word] = hw::pick_bytes(even, odd, 0x5410) & args.mask * 0x10001;
  });
}

/// S times a matrix in memory. A warp holds a strip of 64 columns, and goes down it a tile at a
/// time.
template <TileMethod Method>
struct StoredProduct {
  static constexpr unsigned stride = tile_words + 4;
  using Shared = Workspace<Method, tile_rows, stride>;
  static constexpr KernelTraits traits{.default_block = 128,
                                       .max_block = 512,
                                       .min_architecture = Method::min_architecture,
                                       .shared_per_warp = sizeof(Shared),
                                       .unit = unit_of<Method>()};
  using Args = ProductArgs;

  static constexpr unsigned pieces(unsigned /*n*/, unsigned columns) {
    return divide_up(columns, 2 * tile_words);
  }

  struct Strip {
    size_t index;
    unsigned first_word;
    unsigned words;

    PQ_DEVICE Strip(const Args& args, size_t warp)
        : index(warp / args.pieces),
          first_word(static_cast<unsigned>(warp - index * args.pieces) * tile_words),
          words(std::min(args.columns / 2 - first_word, +tile_words)) {}
  };

  static PQ_DEVICE Method::Sums multiply(const Args& args, const Strip& strip) {
    auto& shared = hw::warp_shared<Shared>();
    const unsigned word = std::min(hw::lane() % 8 * 4, strip.words - 4);
    const uint32_t* column = hw::item<uint32_t>(args.full, strip.index) + strip.first_word + word;
    typename Method::Sums sums;
    for (unsigned first = 0; first < args.n; first += tile_rows) {
      std::array<hw::Words<4>, 8> quads;
      PQ_UNROLL
      for (unsigned i = 0; i < 8; ++i) {
        const unsigned row = std::min(first + 4 * i + hw::lane() / 8, args.n - 1);
        quads[i] =
            hw::load(reinterpret_cast<const hw::Words<4>*>(column + row * (args.columns / 2)));
      }
      shared.load_secret(args, strip.index, first, args.n - first);
      PQ_UNROLL
      for (unsigned i = 0; i < 8; ++i) {
        const unsigned place = (4 * i + hw::lane() / 8) * stride + hw::lane() % 8 * 4;
        *reinterpret_cast<hw::Words<4>*>(&shared.words[place]) = quads[i];
      }
      hw::sync_warp();
      sums.add(shared.secret, shared.tile(0, 0, strip.words));
      hw::sync_warp();
    }
    return sums;
  }

  static Writes writes(const Args& args) { return {args.output}; }

  static PQ_DEVICE void run(const Args& args) {
    hw::for_each_by_warp(args.count, [&](size_t warp) {
      const Strip strip(args, warp);
      store_sums(multiply(args, strip), args, strip.index, strip.first_word, strip.words);
    });
  }
};

/// DPCrypto's method 2: the strip's even columns, and then its odd ones.
struct TwoPassProduct : StoredProduct<Dp2a<Pairing::even_pass>> {
  static PQ_DEVICE void run(const Args& args) {
    using Odd = StoredProduct<Dp2a<Pairing::odd_pass>>;
    hw::for_each_by_warp(args.count, [&](size_t warp) {
      const Strip strip(args, warp);
      LaneSums both = multiply(args, strip);
      both.sums[1] = Odd::multiply(args, Odd::Strip(args, warp)).sums[1];
      store_sums(both, args, strip.index, strip.first_word, strip.words);
    });
  }
};

/// The pass that DPCrypto's method 1 makes first. A warp holds two rows.
struct ReorderPairs {
  static constexpr KernelTraits traits{.default_block = 256, .unit = Unit::memory};
  using Args = ProductArgs;

  static constexpr unsigned pieces(unsigned n, unsigned /*columns*/) { return n / 2; }

  static Writes writes(const Args& args) { return {args.output}; }

  static PQ_DEVICE void run(const Args& args) {
    const unsigned quads = args.columns / 8;
    hw::for_each_by_warp(args.count, [&](size_t warp) {
      const size_t index = warp / args.pieces;
      const size_t first = (warp - index * args.pieces) * 2 * quads;
      const auto* from = hw::item<hw::Words<4>>(args.full, index) + first;
      auto* to = hw::item<hw::Words<4>>(args.output, index) + first;
      for (unsigned quad = hw::lane(); quad < quads; quad += warp_size) {
        hw::Words<4> upper = hw::load(from + quad);
        hw::Words<4> lower = hw::load(from + quads + quad);
        PQ_UNROLL
        for (unsigned i = 0; i < 4; ++i) {
          const uint32_t even = hw::pick_bytes(upper.word[i], lower.word[i], 0x5410);
          lower.word[i] = hw::pick_bytes(upper.word[i], lower.word[i], 0x7632);
          upper.word[i] = even;
        }
        to[quad] = upper;
        to[quads + quad] = lower;
      }
    });
  }
};

/// What the kernels that generate A have in common: a warp holds 32 rows of it, a lane to each.
template <class Generator, class WarpShared, unsigned architecture = 75, Unit unit = Unit::alu>
struct GeneratingKernel {
  static constexpr KernelTraits traits{.default_block = Generator::default_block,
                                       .max_block = 256,
                                       .min_architecture = architecture,
                                       .shared_per_warp = sizeof(WarpShared),
                                       .shared_per_block = sizeof(typename Generator::Shared),
                                       .passes = Generator::passes,
                                       .unit = unit};
  using Args = ProductArgs;

  static Writes writes(const Args& args) { return {args.output}; }

  static constexpr unsigned pieces(unsigned n, unsigned /*columns*/) {
    return divide_up(n, tile_rows);
  }

  /// Calls `work(index, first_row, generator)` for each 32 rows of each item.
  template <class Work>
  static PQ_DEVICE void for_each_band(const Args& args, Work work) {
    auto& tables = hw::block_shared<typename Generator::Shared>(sizeof(WarpShared));
    Generator::prepare(tables);
    hw::for_each_by_warp(args.count, [&](size_t warp) {
      const size_t index = warp / args.pieces;
      const unsigned first_row = static_cast<unsigned>(warp - index * args.pieces) * tile_rows;
      const auto* seed = hw::item<uint32_t>(args.full, index);
      hw::declassify(seed, sizeof(aes::Block));
      Generator generator(tables, {seed[0], seed[1], seed[2], seed[3]}, first_row + hw::lane());
      work(index, first_row, generator);
    });
  }
};

template <TileMethod Method, class Generator>
using RowWorkspace = Workspace<Method, tile_rows, Generator::words / 8 * 8 + 4>;

/// S * A. Every row of A adds to every output, so warps add their parts to the output atomically:
/// it starts as zeros, and has 32 bits an entry.
template <TileMethod Method, class Generator>
struct GeneratedProduct : GeneratingKernel<Generator, RowWorkspace<Method, Generator>,
                                           Method::min_architecture, unit_of<Method>()> {
  static PQ_DEVICE void run(const ProductArgs& args) {
    auto& shared = hw::warp_shared<RowWorkspace<Method, Generator>>();
    const unsigned row_words = args.n / 2;
    auto* my_row = &shared.words[hw::lane() * shared.tile(0, 0, 0).stride];
    GeneratedProduct::for_each_band(args, [&](size_t index, unsigned first_row,
                                              Generator& generator) {
      shared.load_secret(args, index, first_row, args.n - first_row);
      for (unsigned first = 0; first < row_words; first += Generator::words) {
        generator.next([&](unsigned word, hw::Words<2> two) {
          *reinterpret_cast<hw::Words<2>*>(my_row + word) = two;
        });
        hw::sync_warp();
        const unsigned made = std::min(row_words - first, +Generator::words);
        PQ_UNROLL_BY(1)
        for (unsigned done = 0; done < made; done += tile_words) {
          const unsigned words = std::min(made - done, +tile_words);
          uint64_t* output = hw::item<uint64_t>(args.output, index) + first + done;
          typename Method::Sums sums;
          sums.add(shared.secret, shared.tile(0, done, words));
          // Cut to 16 bits, the even entry's parts never carry into the odd one.
          sums.drain(words, [&](unsigned r, unsigned word, uint32_t even, uint32_t odd) {
            hw::atomic_add(output + r * row_words + word, uint64_t{odd} << 32 | (even & 0xFFFF));
          });
        }
        hw::sync_warp();
      }
    });
  }
};

template <TileMethod Method, class Generator>
using ColumnWorkspace =
    Workspace<Method, divide_up(2 * Generator::words, tile_rows) * tile_rows, warp_size / 2 + 4>;

/// S * A^T, which is the transpose of key generation's A * S^T. Each lane writes its row of A down
/// a column of the tile, and the warp keeps its 32 columns of sums in registers throughout.
template <TileMethod Method, class Generator>
struct TransposedProduct : GeneratingKernel<Generator, ColumnWorkspace<Method, Generator>,
                                            Method::min_architecture, unit_of<Method>()> {
  static PQ_DEVICE void run(const ProductArgs& args) {
    auto& shared = hw::warp_shared<ColumnWorkspace<Method, Generator>>();
    auto* my_column = reinterpret_cast<uint16_t*>(shared.words.data()) + hw::lane();
    const unsigned step = 2 * shared.tile(0, 0, 0).stride;
    TransposedProduct::for_each_band(args, [&](size_t index, unsigned first_row,
                                               Generator& generator) {
      const unsigned words = std::min(args.n - first_row, +tile_rows) / 2;
      typename Method::Sums sums;
      for (unsigned first = 0; first < args.n; first += 2 * Generator::words) {
        generator.next([&](unsigned word, hw::Words<2> two) {
          PQ_UNROLL
          for (unsigned i = 0; i < 4; ++i) {
            my_column[(2 * word + i) * step] = static_cast<uint16_t>(two.word[i / 2] >> i % 2 * 16);
          }
        });
        const unsigned made = std::min(args.n - first, 2 * Generator::words);
        PQ_UNROLL_BY(1)
        for (unsigned done = 0; done < made; done += tile_rows) {
          shared.load_secret(args, index, first + done, made - done);
          hw::sync_warp();
          sums.add(shared.secret, shared.tile(done, 0, std::min(words, warp_size / 2)));
          hw::sync_warp();
        }
      }
      store_sums(sums, args, index, first_row / 2, words);
    });
  }
};

/// Writes A out whole, for a batch that shares it.
template <class Generator>
struct ExpandMatrix : GeneratingKernel<Generator, hw::Words<4>> {
  static PQ_DEVICE void run(const ProductArgs& args) {
    ExpandMatrix::for_each_band(args, [&](size_t index, unsigned first_row, Generator& generator) {
      const unsigned row = first_row + hw::lane();
      uint32_t* output = hw::item<uint32_t>(args.output, index) + row * (args.n / 2);
      for (unsigned first = 0; first < args.n / 2; first += Generator::words) {
        generator.next([&](unsigned word, hw::Words<2> two) {
          if (row < args.n && first + word < args.n / 2) {
            *reinterpret_cast<hw::Words<2>*>(output + first + word) = two;
          }
        });
      }
    });
  }
};

}  // namespace pqbench::PQ_TARGET::matmul
