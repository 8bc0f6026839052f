// Ways to multiply in the NTT domain, where pair i is a polynomial modulo X^2 - gamma_i (FIPS 203,
// algorithm 12). The fast ones are KyberMat's (Tan, Lao and Parhi, 2023, section IV).
#pragma once

#include "kernels/field/reductions.hpp"
#include "kernels/ntt/method.hpp"

namespace pqbench::PQ_TARGET::q3329::structure {

template <size_t count>
using Values = std::array<Counted, count>;
using Pair = Values<2>;

/// A structure multiplies a group of one or two `pairs` in three steps, so that a matrix product
/// can share the first among its rows and the last among its columns:
///   prepare(b, gamma)            the vector's side
///   multiply(a, operand, gamma)  terms, which may be summed over a row
///   finish(terms, gamma)         the product's coefficients
/// a is a residue and b is loose. A row of up to 4 finished products sums to within sum_bound.
template <class S>
concept ProductStructure = requires(Values<2 * S::pairs> values, typename S::Constants gamma) {
  { S::constants(0U) } -> std::same_as<typename S::Constants>;
  S::leave(S::finish(S::multiply(values, S::prepare(values, gamma), gamma), gamma), gamma);
};

template <size_t count>
PQ_DEVICE Values<count> add(const Values<count>& a, const Values<count>& b) {
  return map(a, b, [](Counted x, Counted y) { return x + y; });
}

template <size_t count>
PQ_DEVICE Values<count> subtract(const Values<count>& a, const Values<count>& b) {
  return map(a, b, [](Counted x, Counted y) { return x - y; });
}

template <size_t count>
PQ_DEVICE Values<count> entrywise(const Values<count>& a, const Values<count>& b) {
  return map(a, b, [](Counted x, Counted y) { return x * y; });
}

/// A sum within sum_bound, as a residue.
PQ_DEVICE Counted narrow(Counted sum) { return {reduce_sum(sum.bits() + zero_sum)}; }

PQ_DEVICE Counted twist(Counted x, uint32_t factor) { return times<Plantard>(x, {factor}); }

constexpr int32_t gamma(unsigned pair) { return Fq::zeta(2 * bit_reverse(pair, 7) + 1); }

/// What the structures on single pairs have in common.
struct OnPairs {
  static constexpr unsigned pairs = 1;
  static_assert(int64_t{4} * 2 * residue_limit * loose_bound <= sum_bound);
  using Constants = hw::Fragment<1>;

  static constexpr Constants constants(unsigned pair) { return Plantard::prepare(gamma(pair)); }

  /// From a row's sum to the standard's domain.
  static PQ_DEVICE Pair leave(Pair sum, Constants /*gamma*/) { return sum; }
};

/// The standard's five products.
struct Schoolbook : OnPairs {
  static PQ_DEVICE Pair prepare(Pair b, Constants /*gamma*/) { return b; }

  static PQ_DEVICE Pair multiply(Pair a, Pair b, Constants gamma) {
    return {a[0] * b[0] + twist(a[1], gamma[0]) * b[1], a[0] * b[1] + a[1] * b[0]};
  }

  static PQ_DEVICE Pair finish(Pair terms, Constants /*gamma*/) { return terms; }
};

/// Four products, with gamma moved to the vector's side. It has no addition that is not fused with
/// a product, which suits a GPU.
struct CachedSchoolbook : OnPairs {
  static PQ_DEVICE Values<3> prepare(Pair b, Constants gamma) {
    return {b[0], b[1], twist(b[1], gamma[0])};
  }

  static PQ_DEVICE Pair multiply(Pair a, Values<3> b, Constants /*gamma*/) {
    return {a[0] * b[0] + a[1] * b[2], a[0] * b[1] + a[1] * b[0]};
  }

  static PQ_DEVICE Pair finish(Pair terms, Constants /*gamma*/) { return terms; }
};

PQ_DEVICE Values<3> spread(Pair a) { return {a[0], a[0] + a[1], a[1]}; }

/// The original two-parallel fast filter (figure 3a and b): three products, and gamma at the end.
struct TwoParallel : OnPairs {
  static PQ_DEVICE Values<3> prepare(Pair b, Constants /*gamma*/) { return spread(b); }

  static PQ_DEVICE Values<3> multiply(Pair a, Values<3> b, Constants /*gamma*/) {
    return entrywise(spread(a), b);
  }

  static PQ_DEVICE Pair finish(Values<3> terms, Constants gamma) {
    return {terms[0] + twist(narrow(terms[2]), gamma[0]), terms[1] - terms[0] - terms[2]};
  }
};

PQ_DEVICE Values<3> differences(Pair b, Counted twisted_odd) {
  return {b[1] - b[0], b[0], twisted_odd - b[0]};
}

PQ_DEVICE Pair gather(Values<3> terms) { return {terms[1] + terms[2], terms[1] + terms[0]}; }

/// Its transpose (algorithm 1), with gamma at the start. Line 11 there must read f_j, not f_i.
struct TwoParallelTransposed : OnPairs {
  static PQ_DEVICE Values<3> prepare(Pair b, Constants gamma) {
    return differences(b, twist(b[1], gamma[0]));
  }

  static PQ_DEVICE Values<3> multiply(Pair a, Values<3> b, Constants /*gamma*/) {
    return entrywise(spread(a), b);
  }

  static PQ_DEVICE Pair finish(Values<3> terms, Constants /*gamma*/) { return gather(terms); }
};

/// The transposed four-parallel filter (figure 5): the two-parallel one inside itself, nine
/// products.
///
/// It works modulo X^4 - gamma^2, one NTT layer short of where Kyber samples its matrix. So both
/// operands go back a layer, and the result forward again: a cost that the paper leaves out.
template <bool shares_twists>
struct FourParallel {
  static constexpr unsigned pairs = 2;
  // Going back leaves a within 2 * residue_limit and b within q / 2. Each of a coefficient's four
  // products is of a sum of two such a and a difference of two such b.
  static_assert(int64_t{4} * 4 * (4 * residue_limit) * (2 * half_q) + half_q <= sum_bound);
  using Quad = Values<4>;

  enum Constant : uint8_t { root, square, inverse, quarter_inverse };
  using Constants = hw::Fragment<4>;

  static constexpr Constants constants(unsigned pair) {
    const int64_t g = gamma(pair);
    return {Plantard::prepare(g)[0], Plantard::prepare(g * g)[0],
            Plantard::prepare(Fq::inverse(g))[0], Plantard::prepare(Fq::inverse(4 * g))[0]};
  }

  /// A layer back doubles each operand, so the vector is also divided by 4.
  static PQ_DEVICE Values<9> prepare(Quad b, Constants c) {
    constexpr uint32_t quarter = Plantard::prepare(Fq::inverse(4))[0];
    const Pair even{twist(b[0] + b[2], quarter), twist(b[0] - b[2], c[quarter_inverse])};
    const Pair odd{twist(b[1] + b[3], quarter), twist(b[1] - b[3], c[quarter_inverse])};
    const Counted odd_high = twist(odd[1], c[square]);
    const Counted even_high = twist(even[1], c[square]);
    const Pair first = subtract(odd, even);
    const Pair last = subtract(Pair{odd_high, odd[0]}, even);
    // Sharing saves a product: twisting is linear, so the first's follows from two already made.
    const Counted first_high = shares_twists ? odd_high - even_high : twist(first[1], c[square]);
    return join(differences(first, first_high), differences(even, even_high),
                differences(last, twist(last[1], c[square])));
  }

  static PQ_DEVICE Values<9> multiply(Quad a, const Values<9>& b, Constants c) {
    const Pair even{a[0] + a[2], twist(a[0] - a[2], c[inverse])};
    const Pair odd{a[1] + a[3], twist(a[1] - a[3], c[inverse])};
    return entrywise(join(spread(even), spread(add(even, odd)), spread(odd)), b);
  }

  static PQ_DEVICE Quad finish(const Values<9>& t, Constants /*c*/) {
    const Pair middle = gather({t[3], t[4], t[5]});
    const Pair even = add(middle, gather({t[6], t[7], t[8]}));
    const Pair odd = add(middle, gather({t[0], t[1], t[2]}));
    return {even[0], odd[0], even[1], odd[1]};
  }

  static PQ_DEVICE Quad leave(Quad sum, Constants c) {
    const Counted even = twist(narrow(sum[2]), c[root]);
    const Counted odd = twist(narrow(sum[3]), c[root]);
    return {sum[0] + even, sum[1] + odd, sum[0] - even, sum[1] - odd};
  }

 private:
  static PQ_DEVICE Values<9> join(Values<3> a, Values<3> b, Values<3> c) {
    return {a[0], a[1], a[2], b[0], b[1], b[2], c[0], c[1], c[2]};
  }
};

}  // namespace pqbench::PQ_TARGET::q3329::structure
