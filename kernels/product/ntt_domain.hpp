// Inner products of vectors in the NTT domain (FIPS 203, algorithm 11), by any structure. Each lane
// works alone on the pairs that it holds.
#pragma once

#include "kernels/ntt/method.hpp"
#include "kernels/product/structures.hpp"

namespace pqbench::PQ_TARGET::q3329 {

/// A vector of k loose polynomials, ready to multiply many rows. With `shared`, a row's terms are
/// summed and finished once; without, each entry's product is finished by itself.
template <structure::ProductStructure Structure, PolyLayout Layout, size_t k, bool shared = true>
class VectorProduct {
  static_assert(k <= 4 && Layout::run % Structure::pairs == 0);
  static constexpr unsigned width = 2 * Structure::pairs;
  static constexpr unsigned groups = lane_coefficients / width;
  using Group = structure::Values<width>;
  using Constants = Structure::Constants;
  using Operand = decltype(Structure::prepare({}, {}));
  static constexpr unsigned words = std::tuple_size_v<Constants>;

 public:
  using Poly = NttPoly<Layout>;
  static constexpr size_t registers = k * groups * std::tuple_size_v<Operand>;

  struct Table : hw::PerLane<groups * words> {
    constexpr Table() {
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        for (unsigned i = 0; i < groups * words; ++i) {
          const unsigned pair = Layout::pair_of(lane, i / words * Structure::pairs);
          this->set(lane, i, Structure::constants(pair)[i % words]);
        }
      }
    }
  };

  PQ_DEVICE explicit VectorProduct(const std::array<Poly, k>& vector)
      : constants_(hw::table<Table>.mine()) {
    PQ_UNROLL
    for (unsigned j = 0; j < k; ++j) {
      assert_slots(vector[j].slots, -loose_bound, loose_bound, "an entry of the vector");
      PQ_UNROLL
      for (unsigned g = 0; g < groups; ++g) {
        operands_[j][g] = Structure::prepare(group(vector[j], g), constants(g));
      }
    }
  }

  /// The inner product with the row of residues whose entry j is `row(j)`, as residues.
  template <class Row>
  [[nodiscard]] PQ_DEVICE Poly dot(Row row) const {
    std::array<decltype(multiply({}, 0, 0)), groups> sums;
    PQ_UNROLL
    for (unsigned j = 0; j < k; ++j) {
      const Poly entry = row(j);
      assert_slots(entry.slots, 0, residue_limit - 1, "an entry of the matrix");
      PQ_UNROLL
      for (unsigned g = 0; g < groups; ++g) {
        const auto terms = multiply(entry, j, g);
        sums[g] = j == 0 ? terms : structure::add(sums[g], terms);
      }
    }
    Poly product;
    PQ_UNROLL
    for (unsigned g = 0; g < groups; ++g) {
      const Group sum = Structure::leave(finish_if<shared>(sums[g], g), constants(g));
      PQ_UNROLL
      for (unsigned i = 0; i < width; ++i) {
        product.slots[width * g + i] = structure::narrow(sum[i]).value;
      }
    }
    return product;
  }

 private:
  template <bool now, class Terms>
  PQ_DEVICE auto finish_if(const Terms& terms, unsigned g) const {
    if constexpr (now) {
      return Structure::finish(terms, constants(g));
    } else {
      return terms;
    }
  }

  PQ_DEVICE auto multiply(const Poly& entry, unsigned j, unsigned g) const {
    return finish_if<!shared>(Structure::multiply(group(entry, g), operands_[j][g], constants(g)),
                              g);
  }

  static PQ_DEVICE Group group(const Poly& poly, unsigned g) {
    Group values;
    PQ_UNROLL
    for (unsigned i = 0; i < width; ++i) {
      values[i] = {poly.slots[width * g + i]};
    }
    return values;
  }

  [[nodiscard]] PQ_DEVICE Constants constants(unsigned g) const {
    return hw::part<words>(constants_, g);
  }

  hw::Fragment<groups * words> constants_;
  std::array<std::array<Operand, groups>, k> operands_;
};

}  // namespace pqbench::PQ_TARGET::q3329
