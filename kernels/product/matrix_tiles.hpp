// The product of 8 rows of a small matrix with a tile of a full-size one, modulo 2^16. A tile lies
// in shared memory: 32 rows of up to 32 words, each word two neighbouring columns. One warp
// multiplies it.
#pragma once

#include <algorithm>
#include <concepts>

#include "kernels/hw/hw.hpp"

namespace pqbench::PQ_TARGET::matmul {

inline constexpr unsigned small_rows = 8;
inline constexpr unsigned tile_rows = warp_size;
inline constexpr unsigned tile_words = warp_size;

using SmallColumn = std::array<int32_t, small_rows>;

struct Tile {
  const uint32_t* first;
  unsigned
      stride;  ///< 4 more than a multiple of 8, which keeps Tensor's reads free of bank conflicts.
  unsigned words;

  [[nodiscard]] PQ_DEVICE uint32_t at(unsigned row, unsigned word) const {
    return first[row * stride + word];
  }
};

/// `Secret` is the small matrix's 8 x 32 part in shared memory: lane k stores its column k. `Sums`
/// are the warp's 8 x 64 sums, in registers: `add` adds a tile's product to them, and `drain` calls
/// `put(row, word, even, odd)` for each two neighbours. A method may name its `unit`.
template <class M>
concept TileMethod =
    requires(typename M::Secret& secret, typename M::Sums& sums, SmallColumn column, Tile tile,
             void (*put)(unsigned, unsigned, int32_t, int32_t)) {
      { M::min_architecture } -> std::convertible_to<unsigned>;
      secret.store(column);
      sums.add(secret, tile);
      sums.drain(tile_words, put);
    };

/// Lane i holds the sums of word i.
class LaneSums {
 public:
  template <class Put>
  PQ_DEVICE void drain(unsigned words, Put put) const {
    if (hw::lane() < words) {
      PQ_UNROLL
      for (unsigned r = 0; r < small_rows; ++r) {
        put(r, hw::lane(), sums[0][r], sums[1][r]);
      }
    }
  }

  /// By parity of the column, then row.
  std::array<SmallColumn, 2> sums{};
};

/// DPCrypto's unrolled INT32 baseline (algorithm 2).
struct Schoolbook {
  static constexpr Unit unit = Unit::int32;
  static constexpr unsigned min_architecture = 75;

  struct Secret {
    std::array<std::array<hw::Words<4>, 2>, tile_rows> columns;

    PQ_DEVICE void store(const SmallColumn& column) {
      PQ_UNROLL
      for (unsigned r = 0; r < small_rows; ++r) {
        columns[hw::lane()][r / 4].word[r % 4] = column[r];
      }
    }
  };

  struct Sums : LaneSums {
    PQ_DEVICE void add(const Secret& secret, const Tile& tile) {
      if (hw::lane() >= tile.words) {
        return;
      }
      PQ_UNROLL_BY(8)
      for (unsigned k = 0; k < tile_rows; ++k) {
        const uint32_t word = tile.at(k, hw::lane());
        const auto column = secret.columns[k];
        PQ_UNROLL
        for (unsigned r = 0; r < small_rows; ++r) {
          // The odd column, above the even one in the word, reaches only bits that are dropped.
          sums[0][r] = static_cast<int32_t>(sums[0][r] + word * column[r / 4].word[r % 4]);
          sums[1][r] = static_cast<int32_t>(sums[1][r] + (word >> 16) * column[r / 4].word[r % 4]);
        }
      }
    }
  };
};

/// The small matrix as bytes, row by row.
struct ByteSecret {
  std::array<std::array<hw::Words<4>, 2>, small_rows> rows;

  PQ_DEVICE void store_at(unsigned place, const SmallColumn& column) {
    PQ_UNROLL
    for (unsigned r = 0; r < small_rows; ++r) {
      reinterpret_cast<int8_t*>(&rows[r])[place] = static_cast<int8_t>(column[r]);
    }
  }
};

/// How DP2A's operands, two rows of one column, are got from words that hold two columns of one
/// row.
enum class Pairing : uint8_t {
  /// A lane takes both columns of its word, and pairs each by one byte permutation. This is
  /// DPCrypto's
  /// algorithm 4 without its branch on the thread's parity.
  in_registers,
  /// Its method 1: an earlier pass has swapped the odd column of each even row with the even column
  /// of
  /// the next.
  reordered,
  /// Its method 2 (algorithm 8): a pass over the matrix for the even columns, and one for the odd.
  even_pass,
  odd_pass,
};

template <Pairing pairing = Pairing::in_registers>
struct Dp2a {
  static constexpr Unit unit = Unit::dp2a;
  static constexpr unsigned min_architecture = 75;

  struct Secret : ByteSecret {
    PQ_DEVICE void store(const SmallColumn& column) { store_at(hw::lane(), column); }
  };

  struct Sums : LaneSums {
    PQ_DEVICE void add(const Secret& secret, const Tile& tile) {
      if (hw::lane() >= tile.words) {
        return;
      }
      PQ_UNROLL_BY(1)
      for (unsigned half = 0; half < 2; ++half) {
        std::array<hw::Fragment<8>, 2> pairs;
        PQ_UNROLL
        for (unsigned i = 0; i < 8; ++i) {
          const uint32_t upper = tile.at(16 * half + 2 * i, hw::lane());
          const uint32_t lower = tile.at(16 * half + 2 * i + 1, hw::lane());
          pairs[0][i] =
              pairing == Pairing::reordered ? upper : hw::pick_bytes(upper, lower, 0x5410);
          pairs[1][i] =
              pairing == Pairing::reordered ? lower : hw::pick_bytes(upper, lower, 0x7632);
        }
        PQ_UNROLL
        for (unsigned r = 0; r < small_rows; ++r) {
          const hw::Words<4> bytes = secret.rows[r][half];
          if constexpr (pairing != Pairing::odd_pass) {
            sums[0][r] = dot(pairs[0], bytes, sums[0][r]);
          }
          if constexpr (pairing != Pairing::even_pass) {
            sums[1][r] = dot(pairs[1], bytes, sums[1][r]);
          }
        }
      }
    }

    static PQ_DEVICE int32_t dot(const hw::Fragment<8>& pairs, hw::Words<4> bytes, int32_t sum) {
      PQ_UNROLL
      for (unsigned i = 0; i < 4; ++i) {
        sum = hw::dp2a<1>(pairs[2 * i + 1], bytes.word[i],
                          hw::dp2a<0>(pairs[2 * i], bytes.word[i], sum));
      }
      return sum;
    }
  };
};

/// On int8 tensor cores. The tile's transpose is the left operand, with the low bytes of 8 columns
/// as its first 8 rows and their high bytes as the rest; the small matrix's 8 rows are the right
/// one's columns. Lane 4g + t takes word g of each 8, in the tile's rows 2t, 2t + 1, 2t + 8, 2t + 9
/// and so on.
struct Tensor {
  static constexpr Unit unit = Unit::int8_tensor;
  static constexpr unsigned min_architecture = 75;

  struct Secret : ByteSecret {
    PQ_DEVICE void store(const SmallColumn& column) {
      const unsigned k = hw::lane();
      store_at(k % 8 / 2 * 8 + k / 8 * 2 + k % 2, column);
    }
  };

  class Sums {
   public:
    /// Words past the tile's width repeat its last, and their sums are never drained.
    PQ_DEVICE void add(const Secret& secret, const Tile& tile) {
      const auto small = reinterpret_cast<const hw::Words<2>*>(&secret.rows)[hw::lane()].word;
      PQ_UNROLL
      for (unsigned part = 0; part < parts; ++part) {
        if (8 * part < tile.words) {
          const auto first = transposed_bytes(tile, 0, part);
          const auto second = transposed_bytes(tile, 16, part);
          PQ_UNROLL
          for (unsigned parity = 0; parity < 2; ++parity) {
            hw::IntSums& sums = sums_[part][parity];
            sums = hw::mma_u8_s8({first[2 * parity], first[2 * parity + 1], second[2 * parity],
                                  second[2 * parity + 1]},
                                 small, sums);
          }
        }
      }
    }

    template <class Put>
    PQ_DEVICE void drain(unsigned words, Put put) const {
      PQ_UNROLL
      for (unsigned i = 0; i < 2 * parts; ++i) {
        const unsigned word = i / 2 * 8 + hw::lane() / 4;
        const auto joined = [&](unsigned parity) {
          const hw::IntSums& sums = sums_[i / 2][parity];
          return static_cast<int32_t>(sums[i % 2] + 256U * sums[2 + i % 2]);
        };
        if (word < words) {
          put(hw::lane() % 4 * 2 + i % 2, word, joined(0), joined(1));
        }
      }
    }

   private:
    static constexpr unsigned parts = tile_words / 8;

    /// Word i holds byte i of this lane's word in four rows.
    static PQ_DEVICE hw::Fragment<4> transposed_bytes(const Tile& tile, unsigned first_row,
                                                      unsigned part) {
      const unsigned word = std::min(8 * part + hw::lane() / 4, tile.words - 1);
      const auto row = [&](unsigned i) {
        return tile.at(first_row + hw::lane() % 4 * 2 + i, word);
      };
      const uint32_t low_a = hw::pick_bytes(row(0), row(1), 0x5140);
      const uint32_t high_a = hw::pick_bytes(row(0), row(1), 0x7362);
      const uint32_t low_b = hw::pick_bytes(row(8), row(9), 0x5140);
      const uint32_t high_b = hw::pick_bytes(row(8), row(9), 0x7362);
      return {hw::pick_bytes(low_a, low_b, 0x5410), hw::pick_bytes(low_a, low_b, 0x7632),
              hw::pick_bytes(high_a, high_b, 0x5410), hw::pick_bytes(high_a, high_b, 0x7632)};
    }

    std::array<std::array<hw::IntSums, 2>, parts> sums_{};
  };
};

}  // namespace pqbench::PQ_TARGET::matmul
