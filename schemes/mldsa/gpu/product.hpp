// One warp's product of a matrix and a vector, and what the kernels that make it share.
#pragma once

#include "kernels/ntt/q8380417/method.hpp"
#include "schemes/mldsa/gpu/matrix.hpp"

namespace pqbench::PQ_TARGET::mldsa {

/// A polynomial that waits in shared memory. Each lane reads back only what it wrote.
class Parked {
 public:
  template <class Poly>
  PQ_DEVICE void put(const Poly& poly) {
    store_words(Held{poly.slots}, bytes_.data());
  }

  template <class Poly>
  [[nodiscard]] PQ_DEVICE Poly get() const {
    return {load_words<Held>(bytes_.data()).slots};
  }

 private:
  /// The layout whose accesses meet no bank conflict.
  using Held = NttPoly<Runs<2>>;

  alignas(16) std::array<std::byte, poly_bytes> bytes_;
};

/// The vector waits in shared memory. The caller takes the rows in order, and each is fetched
/// during the work on the one before.
template <Params params, NttMethod Ntt>
class MatrixProduct {
  using Poly = NttPoly<typename Ntt::Transformed>;

 public:
  /// `plain(i)` gives polynomial i of the vector.
  template <class Plain>
  PQ_DEVICE MatrixProduct(const Matrix& matrix, Workbench& bench, Parked* vector, Plain plain)
      : matrix_(matrix), bench_(bench), vector_(vector) {
    matrix.prefetch(0);
    const Forward<Ntt> forward(bench.exchange);
    PQ_UNROLL_BY(1)
    for (unsigned column = 0; column < matrix.columns; ++column) {
      vector[column].put(forward(plain(column)));
    }
  }

  /// For a sampled matrix, of l columns or of one.
  [[nodiscard]] PQ_DEVICE ProductSum<Poly> row(unsigned row) const {
    matrix_.prefetch(row + 1);
    ProductSum<Poly> sum;
    if (matrix_.columns == 1) {
      for_each_entry<Poly, 1>(matrix_, row, adding_to(sum));
    } else {
      for_each_entry<Poly, params.l>(matrix_, row, adding_to(sum));
    }
    return sum;
  }

  /// For the matrix that lies in these raw streams.
  [[nodiscard]] PQ_DEVICE ProductSum<Poly> row(unsigned row, const keccak::Streams& streams,
                                               size_t item) const {
    matrix_.prefetch(row + 1);
    ProductSum<Poly> sum;
    const auto add = adding_to(sum);
    for_each_stream<Poly, params.l>(matrix_, row, add, [&](unsigned column) {
      const unsigned stream = row * params.l + column;
      add(column, sample<UniformRule>(bench_, streams, item, stream).template get<Poly>());
    });
    return sum;
  }

 private:
  PQ_DEVICE auto adding_to(ProductSum<Poly>& sum) const {
    return [&](unsigned column, const Poly& entry) { sum.add(entry, vector_[column].get<Poly>()); };
  }

  Matrix matrix_;
  Workbench& bench_;
  const Parked* vector_;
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

/// Polynomial i of s1 || s2.
template <Params params, class Poly>
PQ_DEVICE Poly unpack_secret(const std::byte* sk, unsigned i) {
  constexpr unsigned bits = params.s_bits();
  return taken_from(params.eta,
                    unpack_fields<bits, Poly>(sk + Params::sk_s_offset + i * packed_bytes(bits)));
}

}  // namespace pqbench::PQ_TARGET::mldsa
