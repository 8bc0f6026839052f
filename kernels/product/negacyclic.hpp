// Products in Z[x] / (x^256 + 1), modulo 2^16, of full-size polynomials by a small one. A warp
// holds them in the layout Runs<4>, so lane i brings coefficients 8i to 8i + 7.
//
// Writing s[i - 256] = -s[i] extends the secret, and makes coefficient i of the product the plain
// sum of a[m] * s[i - m]. No lane then tests for the wrap, which is where DPCrypto's algorithm 6
// diverges.
#pragma once

#include "kernels/codec/bytes.hpp"
#include "kernels/poly.hpp"

namespace pqbench::PQ_TARGET::negacyclic {

using Quad = hw::Words<4>;

/// A method has its shared memory for each warp, the largest block whose threads have the registers
/// for so many rows, and the layout of its sums. `accumulate` adds `column(i)` times the secret to
/// sums[i], for each row i. It may name its `unit`.
template <class M>
concept ProductMethod =
    PolyLayout<typename M::Layout> && requires(typename M::template Shared<1>& shared, Slots secret,
                                               Slots (*column)(unsigned), SlotArrays<1>& sums) {
      { M::min_architecture } -> std::convertible_to<unsigned>;
      { M::max_block(1U) } -> std::convertible_to<unsigned>;
      M::accumulate(shared, secret, column, sums);
    };

PQ_DEVICE Slots negated(const Slots& poly) {
  return map(poly, [](int32_t x) { return -x; });
}

PQ_DEVICE Slots reversed(const Slots& x) {
  return {x[7], x[6], x[5], x[4], x[3], x[2], x[1], x[0]};
}

PQ_DEVICE hw::Words<2> as_bytes(const Slots& x) {
  return {pack_bytes(x.data()), pack_bytes(x.data() + 4)};
}

/// DPCrypto's INT32 baseline (algorithm 5), unrolled. A lane makes its own 8 coefficients of every
/// row: for each 8 coefficients of the column, it needs only 8 more of the secret.
struct Schoolbook {
  static constexpr Unit unit = Unit::int32;
  static constexpr unsigned min_architecture = 75;
  static constexpr unsigned max_block(unsigned /*rows*/) { return 512; }
  using Layout = Runs<4>;

  /// Halves lie apart, so that neighbouring lanes read neighbouring quads.
  template <size_t groups>
  struct Widened {
    std::array<std::array<Quad, groups>, 2> halves;

    PQ_DEVICE void store(unsigned group, const Slots& x) {
      PQ_UNROLL
      for (unsigned i = 0; i < 2; ++i) {
        const auto word = [&](unsigned j) { return static_cast<uint32_t>(x[4 * i + j]); };
        halves[i][group] = {word(0), word(1), word(2), word(3)};
      }
    }

    [[nodiscard]] PQ_DEVICE Slots load(unsigned group) const {
      const std::array<Quad, 2> quads{halves[0][group], halves[1][group]};
      Slots x;
      PQ_UNROLL
      for (unsigned i = 0; i < lane_coefficients; ++i) {
        x[i] = static_cast<int32_t>(quads[i / 4].word[i % 4]);
      }
      return x;
    }
  };

  template <size_t rows>
  struct Shared {
    Widened<2 * warp_size> secret;
    std::array<Widened<warp_size>, rows> column;
  };

  template <size_t rows, class Column>
  static PQ_DEVICE void accumulate(Shared<rows>& shared, const Slots& secret, Column column,
                                   SlotArrays<rows>& sums) {
    const unsigned lane = hw::lane();
    shared.secret.store(lane, negated(secret));
    shared.secret.store(warp_size + lane, secret);
    PQ_UNROLL
    for (unsigned row = 0; row < rows; ++row) {
      shared.column[row].store(lane, column(row));
    }
    hw::sync_warp();
    Slots upper = secret;
    PQ_UNROLL_BY(2)
    for (unsigned group = 0; group < warp_size; ++group) {
      const Slots lower = shared.secret.load(warp_size + lane - group - 1);
      PQ_UNROLL
      for (unsigned row = 0; row < rows; ++row) {
        const Slots a = shared.column[row].load(group);
        PQ_UNROLL
        for (unsigned term = 0; term < 64; ++term) {
          const unsigned i = term % 8;
          const unsigned m = term / 8;
          // Bounds: 4 * 256 terms of at most 2^13 * 2^7.
          sums[row][i] += a[m] * (i >= m ? upper : lower)[(i - m) % 8];
        }
      }
      upper = lower;
    }
    hw::sync_warp();
  }
};

/// DPSaber's packing (DPCrypto, algorithm 6): two 16-bit coefficients against two bytes of the
/// reversed secret. Even and odd outputs need the secret's pairs at both alignments, so it is
/// stored at both.
struct Dp2a {
  static constexpr Unit unit = Unit::dp2a;
  static constexpr unsigned min_architecture = 75;
  static constexpr unsigned max_block(unsigned /*rows*/) { return 512; }
  using Layout = Runs<4>;

  template <size_t rows>
  struct Shared {
    std::array<hw::Words<2>, 2 * warp_size> secret;  ///< Each group of 8 is reversed.
    std::array<std::array<Quad, warp_size>, rows> column;
  };

  template <size_t rows, class Column>
  static PQ_DEVICE void accumulate(Shared<rows>& shared, const Slots& secret, Column column,
                                   SlotArrays<rows>& sums) {
    const unsigned lane = hw::lane();
    hw::Words<2> upper = as_bytes(reversed(secret));
    shared.secret[lane] = as_bytes(reversed(negated(secret)));
    shared.secret[warp_size + lane] = upper;
    PQ_UNROLL
    for (unsigned row = 0; row < rows; ++row) {
      const Slots a = column(row);
      const auto pair = [&](unsigned r) { return hw::pick_bytes(a[2 * r], a[2 * r + 1], 0x5410); };
      shared.column[row][lane] = {pair(0), pair(1), pair(2), pair(3)};
    }
    hw::sync_warp();
    PQ_UNROLL_BY(4)
    for (unsigned group = 0; group < warp_size; ++group) {
      const hw::Words<2> lower = shared.secret[warp_size + lane - group - 1];
      // Byte x of the window is s[8 * (lane - group) + 7 - x], and of the shifted one the next.
      const hw::Fragment<4> window{upper.word[0], upper.word[1], lower.word[0], lower.word[1]};
      hw::Fragment<4> shifted;
      PQ_UNROLL
      for (unsigned w = 0; w < 4; ++w) {
        shifted[w] = hw::funnel_right(window[w], window[(w + 1) % 4], 8);
      }
      PQ_UNROLL
      for (unsigned row = 0; row < rows; ++row) {
        const Quad pairs = shared.column[row][group];
        PQ_UNROLL
        for (unsigned term = 0; term < 32; ++term) {
          const unsigned i = term % 8;
          const unsigned x = 7 - i + term / 8 * 2;
          const uint32_t bytes = (x % 2 == 0 ? window : shifted)[x / 4];
          int32_t& sum = sums[row][i];
          sum = x % 4 < 2 ? hw::dp2a<0>(pairs.word[term / 8], bytes, sum)
                          : hw::dp2a<1>(pairs.word[term / 8], bytes, sum);
        }
      }
      upper = lower;
    }
    hw::sync_warp();
  }
};

/// On int8 tensor cores, with any operands. Splitting the output's index makes both into matrices:
/// coefficient 16u + v is the sum over c of s[v - c] * a[16u + c], where a is extended upwards. The
/// first is a 16 x 256 Toeplitz matrix, built once in registers for all rows. The second's columns
/// are aligned windows of a, read from shared memory as two limbs.
struct Tensor {
  static constexpr Unit unit = Unit::int8_tensor;
  static constexpr unsigned min_architecture = 75;
  static constexpr unsigned steps = degree / 32;

  /// The Toeplitz matrix takes 32 registers, and each row 8 more and its loads.
  static constexpr unsigned max_block(unsigned rows) {
    return rows < 4 ? 512 : rows == 4 ? 384 : 256;
  }

  /// Lane 4g + t is left with v = 2g and 2g + 1, for u = 2t, 2t + 1, 2t + 8 and 2t + 9.
  struct Layout {
    static constexpr unsigned run = 1;

    static PQ_DEVICE unsigned pair(unsigned r) {
      return 8 * (hw::lane() % 4 * 2 + r % 2 + r / 2 * 8) + hw::lane() / 4;
    }
  };

  template <size_t rows>
  struct Shared {
    /// Byte x is s[15 - x].
    std::array<hw::Words<2>, warp_size + 2> secret;
    /// For each 8 coefficients, their low bytes and then their high ones. Rows take turns in the
    /// two.
    std::array<std::array<Quad, 2 * warp_size>, 2> windows;
  };

  template <size_t rows, class Column>
  static PQ_DEVICE void accumulate(Shared<rows>& shared, const Slots& secret, Column column,
                                   SlotArrays<rows>& sums) {
    const unsigned lane = hw::lane();
    shared.secret[warp_size + 1 - lane] = as_bytes(reversed(negated(secret)));
    if (lane < 2) {
      shared.secret[1 - lane] = as_bytes(reversed(secret));
    }
    hw::sync_warp();
    const auto toeplitz =
        toeplitz_fragments(reinterpret_cast<const uint32_t*>(shared.secret.data()));
    PQ_UNROLL
    for (unsigned row = 0; row < rows; ++row) {
      auto& windows = shared.windows[row % 2];
      const Slots a = column(row);
      windows[lane] = as_limbs(a);
      windows[warp_size + lane] = as_limbs(negated(a));
      hw::sync_warp();
      add_product(toeplitz, &windows[lane / 4 * 2 + lane % 4], sums[row]);
    }
  }

 private:
  using Toeplitz = std::array<hw::Fragment<4>, steps>;

  static PQ_DEVICE Quad as_limbs(const Slots& x) {
    const auto first = split_bytes<8>(x.data());
    const auto second = split_bytes<8>(x.data() + 4);
    return {first[0], second[0], first[1], second[1]};
  }

  /// In each step, lane 4g + t takes c = 8t to 8t + 7, for v = 2g and, a byte earlier, 2g + 1.
  static PQ_DEVICE Toeplitz toeplitz_fragments(const uint32_t* secret) {
    const unsigned byte = hw::lane() % 4 * 8 + 14 - hw::lane() / 4 * 2;
    const unsigned shift = byte % 4 * 8;
    Toeplitz fragments;
    PQ_UNROLL
    for (unsigned step = 0; step < steps; ++step) {
      const uint32_t* w = secret + 8 * step + byte / 4;
      fragments[step] = {
          hw::funnel_right(w[0], w[1], shift + 8), hw::funnel_right(w[0], w[1], shift),
          hw::funnel_right(w[1], w[2], shift + 8), hw::funnel_right(w[1], w[2], shift)};
    }
    return fragments;
  }

  /// Columns u + 8 read what columns u read four steps later, so each window is loaded once.
  static PQ_DEVICE void add_product(const Toeplitz& toeplitz, const Quad* windows, Slots& sums) {
    const auto place_of = [](unsigned slot) { return slot % 2 * 2 + slot / 2 % 2; };
    std::array<hw::IntSums, 2> low;
    std::array<hw::IntSums, 2> high{};
    PQ_UNROLL
    for (unsigned slot = 0; slot < lane_coefficients; ++slot) {
      low[slot / 4][place_of(slot)] = sums[slot];
    }
    PQ_UNROLL
    for (unsigned place = 0; place < steps + steps / 2; ++place) {
      const auto [low0, low1, high0, high1] = Quad(windows[4 * place]).word;
      PQ_UNROLL
      for (unsigned half = 0; half < 2; ++half) {
        if (const unsigned step = place - half * steps / 2; step < steps) {
          low[half] = hw::mma_s8_u8(toeplitz[step], {low0, low1}, low[half]);
          high[half] = hw::mma_s8_u8(toeplitz[step], {high0, high1}, high[half]);
        }
      }
    }
    PQ_UNROLL
    for (unsigned slot = 0; slot < lane_coefficients; ++slot) {
      const unsigned i = place_of(slot);
      sums[slot] = static_cast<int32_t>(low[slot / 4][i] + 256U * high[slot / 4][i]);
    }
  }
};

}  // namespace pqbench::PQ_TARGET::negacyclic
