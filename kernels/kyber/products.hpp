// Inner products of vectors in the NTT domain (FIPS 203, algorithms 11 and 12).
#pragma once

#include "kernels/kyber/codec.hpp"
#include "kernels/kyber/reductions.hpp"

namespace pqbench::PQ_TARGET::kyber {

/// Pair i is a polynomial modulo X^2 - gamma_i.
struct alignas(16) Gammas {
  std::array<uint32_t, degree / 2> factor{};

  constexpr Gammas() {
    for (unsigned i = 0; i < factor.size(); ++i) {
      factor[i] = Plantard::prepare(exact::zeta(2 * exact::bit_reverse(i, 7) + 1))[0];
    }
  }
};

/// A vector of k loose polynomials, ready to multiply many rows. Each odd coefficient is multiplied
/// by its gamma once, which leaves four products a pair and one reduction a row.
template <class Layout, size_t k>
class SchoolbookProduct {
  static_assert(int64_t{2} * k * residue_limit * loose_bound <= sum_bound);

 public:
  PQ_DEVICE explicit SchoolbookProduct(const Polys<k>& vector) : vector_(vector) {
    const auto gammas = load_pairs<32, Layout>(hw::table<Gammas>.factor.data());
    PQ_UNROLL
    for (unsigned j = 0; j < k; ++j) {
      PQ_UNROLL
      for (unsigned r = 0; r < lane_pairs; ++r) {
        twisted_[j][r] = Plantard::multiply(vector[j][2 * r + 1], {gammas[r]});
      }
    }
  }

  /// The inner product with the row of residues whose entry j is `row(j)`, as residues.
  template <class Row>
  [[nodiscard]] PQ_DEVICE Poly dot(Row row) const {
    hw::Fragment<lane_coefficients> sums;
    PQ_UNROLL
    for (uint32_t& sum : sums) {
      sum = zero_sum;
    }
    PQ_UNROLL
    for (unsigned j = 0; j < k; ++j) {
      const Poly a = row(j);
      const Poly& b = vector_[j];
      PQ_UNROLL
      for (unsigned i = 0; i < lane_coefficients; i += 2) {
        sums[i] += a[i] * b[i] + a[i + 1] * twisted_[j][i / 2];
        sums[i + 1] += a[i] * b[i + 1] + a[i + 1] * b[i];
      }
    }
    Poly product;
    PQ_UNROLL
    for (unsigned i = 0; i < lane_coefficients; ++i) {
      product[i] = reduce_sum(sums[i]);
    }
    return product;
  }

 private:
  Polys<k> vector_;
  std::array<std::array<int32_t, lane_pairs>, k> twisted_;
};

}  // namespace pqbench::PQ_TARGET::kyber
