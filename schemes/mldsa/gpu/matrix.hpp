// Products with the matrix A, which is kept as its entries' raw streams. Only 1 candidate in 1,000
// is skipped, so 4 streams in 5 start with their polynomial already, and need no sampler.
#pragma once

#include "kernels/ntt/q8380417/method.hpp"
#include "schemes/mldsa/gpu/sampling.hpp"

namespace pqbench::PQ_TARGET::mldsa {

/// A polynomial that waits in shared memory. Each lane reads back only what it wrote.
template <class Poly>
class Parked {
 public:
  PQ_DEVICE void put(const Poly& poly) { store_words(Held{poly.slots}, bytes_.data()); }
  [[nodiscard]] PQ_DEVICE Poly get() const { return {load_words<Held>(bytes_.data()).slots}; }

 private:
  /// The layout whose accesses meet no bank conflict.
  using Held = NttPoly<Runs<2>>;

  alignas(16) std::array<std::byte, poly_bytes> bytes_;
};

/// One warp's product of an item's matrix and a vector. The vector is in shared memory, so that no
/// loop over it is unrolled.
template <Params params, NttMethod Ntt>
class MatrixProduct {
  using Layout = Ntt::Transformed;
  using Poly = NttPoly<Layout>;
  /// A lane's eight candidates.
  using Candidates = hw::Fragment<6>;

 public:
  struct Shared {
    Workbench bench;
    std::array<Parked<Poly>, params.l> vector;
  };

  /// `plain(i)` gives polynomial i of the vector.
  template <class Plain>
  PQ_DEVICE MatrixProduct(const keccak::Streams& streams, size_t item, Shared& shared, Plain plain)
      : streams_(streams), item_(item), shared_(shared) {
    hw::prefetched_item<params.k * params.l * Reserve().matrix>(streams.output, item);
    const Forward<Ntt> forward(shared.bench.exchange);
    PQ_UNROLL_BY(1)
    for (unsigned column = 0; column < params.l; ++column) {
      shared.vector[column].put(forward(plain(column)));
    }
    next_ = read(0);
  }

  /// For each row in turn.
  PQ_DEVICE ProductSum<Poly> next_row() {
    ProductSum<Poly> sum;
    PQ_UNROLL_BY(1)
    for (unsigned column = 0; column < params.l; ++column, ++stream_) {
      const Candidates candidates =
          std::exchange(next_, read(std::min(stream_ + 1, params.k * params.l - 1)));
      const Poly entry = to_entry(candidates);
      sum.add(entry, shared_.vector[column].get());
    }
    return sum;
  }

 private:
  /// Four candidates are three words, and a lane's come in runs of four or eight.
  [[nodiscard]] PQ_DEVICE Candidates read(unsigned stream) const {
    static_assert(Layout::run >= 2);
    using Piece = hw::Words<Layout::run / 2>;
    constexpr unsigned piece_words = sizeof(Piece) / 4;
    const std::byte* start = streams_.of(item_, stream);
    Candidates words;
    PQ_UNROLL
    for (unsigned i = 0; i < words.size(); i += piece_words) {
      const Piece piece =
          hw::load(reinterpret_cast<const Piece*>(start + 6 * Layout::pair(i / 3 * 2) + i % 3 * 4));
      PQ_UNROLL
      for (unsigned j = 0; j < piece_words; ++j) {
        words[i + j] = piece.word[j];
      }
    }
    return words;
  }

  [[nodiscard]] PQ_DEVICE Poly to_entry(const Candidates& words) const {
    Poly entry;
    int32_t room = 0;
    PQ_UNROLL
    for (unsigned i = 0; i < lane_coefficients; ++i) {
      const unsigned bit = UniformRule::bits * i;
      const uint32_t high = bit % 32 > 8 ? words[bit / 32 + 1] : 0;
      entry.slots[i] =
          static_cast<int32_t>(hw::funnel_right(words[bit / 32], high, bit) & UniformRule::mask);
      room |= q - 1 - entry.slots[i];
    }
    if (hw::reveal(Decision::skips, hw::any(room < 0)) != 0) {
      return sample<UniformRule>(shared_.bench, streams_, item_, stream_).template get<Poly>();
    }
    return entry;
  }

  const keccak::Streams& streams_;
  size_t item_;
  Shared& shared_;
  unsigned stream_ = 0;
  Candidates next_;
};

/// The traits of a kernel that gives each warp a `Shared`. A block of 384 leaves a thread the 168
/// registers that let three warps share a scheduler, and one of 512 leaves 128 for four.
template <NttMethod Ntt, class Shared, unsigned max_block = 512>
inline constexpr KernelTraits arithmetic_traits{.default_block = 128,
                                                .max_block = max_block,
                                                .shared_per_warp = sizeof(Shared),
                                                .unit = Ntt::unit};

/// `top` less each coefficient. Keys and signatures store signed values so.
template <class Poly>
PQ_DEVICE Poly taken_from(int32_t top, const Poly& poly) {
  return map(poly, [top](int32_t x) { return top - x; });
}

}  // namespace pqbench::PQ_TARGET::mldsa
