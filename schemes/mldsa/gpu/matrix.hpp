// Reading the matrix A, which is kept as its entries' raw streams. Only 1 candidate in 1,000
// is skipped, so 4 streams in 5 start with their polynomial already, and need no sampler.
#pragma once

#include "schemes/mldsa/gpu/sampling.hpp"

namespace pqbench::PQ_TARGET::mldsa {

/// Polynomials in the NTT domain, row by row, with three bytes to a coefficient.
struct Matrix {
  const std::byte* entries;
  unsigned entry_stride;
  unsigned rows;
  unsigned columns;
  bool is_shared;

  static PQ_DEVICE Matrix of(const keccak::Streams& streams, size_t item, const Params& params) {
    return {streams.of(item, 0), streams.bytes, params.k, params.l, streams.output.stride == 0};
  }

  [[nodiscard]] PQ_DEVICE const std::byte* start_of(unsigned row) const {
    return entries + size_t{row * columns * entry_stride};
  }

  /// Into L2, where a shared matrix is already. A row has under 8 KiB.
  PQ_DEVICE void prefetch(unsigned row) const {
    constexpr unsigned line_bytes = 128;
    const unsigned last = columns * entry_stride - 1;
    PQ_UNROLL
    for (unsigned first = 0; first < 2 * warp_size; first += warp_size) {
      const unsigned offset = (first + hw::lane()) * line_bytes;
      if (!is_shared && row < rows && offset < last + line_bytes) {
        hw::prefetch(start_of(row) + std::min(offset, last));
      }
    }
  }
};

/// A lane's share of one entry, packed as it is in memory.
template <class Poly>
class PackedEntry {
  using Layout = Poly::Layout;

 public:
  PackedEntry() = default;

  /// Four coefficients are three words, and a lane's come in runs of four or eight.
  PQ_DEVICE PackedEntry(const Matrix& matrix, unsigned row, unsigned column) {
    static_assert(Layout::run >= 2);
    using Piece = hw::Words<Layout::run / 2>;
    constexpr unsigned piece_words = sizeof(Piece) / 4;
    const std::byte* mine =
        matrix.start_of(row) + 6 * Layout::pair(0) + size_t{matrix.entry_stride} * column;
    PQ_UNROLL
    for (unsigned i = 0; i < words_.size(); i += piece_words) {
      const unsigned offset = 6 * Layout::pair_of(0, i / 3 * 2) + i % 3 * 4;
      const Piece piece = *reinterpret_cast<const Piece*>(mine + offset);
      PQ_UNROLL
      for (unsigned j = 0; j < piece_words; ++j) {
        words_[i + j] = piece.word[j];
      }
    }
  }

  [[nodiscard]] PQ_DEVICE Poly unpacked() const {
    Poly entry;
    PQ_UNROLL
    for (unsigned i = 0; i < lane_coefficients; ++i) {
      const unsigned bit = UniformRule::bits * i;
      const uint32_t high = bit % 32 > 8 ? words_[bit / 32 + 1] : 0;
      // If the compiler knew the sign, it would multiply in three instructions and not one.
      entry.slots[i] = static_cast<int32_t>(
          hw::use_here(hw::funnel_right(words_[bit / 32], high, bit) & UniformRule::mask));
    }
    return entry;
  }

 private:
  hw::Fragment<lane_coefficients * UniformRule::bits / 32> words_;
};

/// Calls `use(column, entry)` for a row of `columns` entries, which are all asked for at once.
template <class Poly, unsigned columns, class Use>
PQ_DEVICE void for_each_entry(const Matrix& matrix, unsigned row, Use use) {
  std::array<PackedEntry<Poly>, columns> entries;
  PQ_UNROLL
  for (unsigned column = 0; column < columns; ++column) {
    entries[column] = {matrix, row, column};
  }
  PQ_UNROLL
  for (unsigned column = 0; column < columns; ++column) {
    use(column, entries[column].unpacked());
  }
}

/// Whether a raw stream's first 256 candidates are not its polynomial.
template <class Poly>
PQ_DEVICE bool has_skips(const Poly& candidates) {
  int32_t most = 0;
  PQ_UNROLL
  for (const int32_t candidate : candidates.slots) {
    most = std::max(most, candidate);
  }
  return hw::reveal(Decision::skips, hw::any(most >= q)) != 0;
}

/// For a row of raw streams: calls `use(column, entry)` for those that have no skips, and then
/// `sample(column)` for the rest, in a loop that leaves one copy of its code.
template <class Poly, unsigned columns, class Use, class Sample>
PQ_DEVICE void for_each_stream(const Matrix& matrix, unsigned row, Use use, Sample sample) {
  uint32_t put_off = 0;
  for_each_entry<Poly, columns>(matrix, row, [&](unsigned column, const Poly& entry) {
    if (has_skips(entry)) {
      put_off |= 1U << column;
    } else {
      use(column, entry);
    }
  });
  for (; put_off != 0; put_off &= put_off - 1) {
    sample(hw::trailing_zeros(put_off));
  }
}

}  // namespace pqbench::PQ_TARGET::mldsa
