#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>

#include "kernels/field/reductions.hpp"
#include "tests/kernels/for_all.hpp"

namespace pqbench::emulated::q3329 {
namespace {

TEST_CASE("canonical gives the least residue over its whole range", "[field]") {
  REQUIRE_FOR_ALL(-(1 << 20), 1 << 20, canonical(x) == Fq::mod(x));
  for (const int32_t multiple : {-q, 0, q}) {
    REQUIRE(canonical(multiple) == 0);
  }
}

TEST_CASE("reduce_sum gives a congruent residue over its whole range", "[field]") {
  const auto is_right = [](uint32_t x) {
    const auto residue = static_cast<uint32_t>(reduce_sum(x));
    return residue < residue_limit && (x - residue) % q == 0;
  };
  REQUIRE_FOR_ALL(0, int64_t{zero_sum} + sum_bound, is_right(x));
}

TEMPLATE_TEST_CASE_SIG("compress and decompress round to the nearest", "[field]", ((unsigned d), d),
                       1, 4, 5, 10, 11) {
  REQUIRE_FOR_ALL(-(1 << 16), 1 << 16,
                  compress<d>(x) == ((Fq::mod(x) << (d + 1)) + q) / (2 * q) % (1 << d));
  REQUIRE_FOR_ALL(0, (1 << d) - 1, decompress<d>(x) == (2 * q * x + (1 << d)) >> (d + 1));
}

TEMPLATE_TEST_CASE_SIG("the short compression agrees on its range", "[field]", ((unsigned d), d), 1,
                       4, 5, 10, 11) {
  constexpr int32_t most = q + 1;
  STATIC_REQUIRE(d > 10 || ShortCompression<d, -2, most>().exists);
  REQUIRE_FOR_ALL(-2, most, (compress_within<d, -2, most>(x) == compress<d>(x)));
  REQUIRE_FOR_ALL(-q, 2 * q, (compress_within<d, -q, 2 * q>(x) == compress<d>(x)));
}

TEMPLATE_TEST_CASE("a reduction multiplies exactly and within its bound", "[field]", Plantard,
                   Montgomery, Barrett, KRed, KRed2x, K2Red, Shoup) {
  const auto is_right = [](int64_t x, int32_t w, TestType::Factor factor) {
    const int32_t product = TestType::multiply(x, factor);
    return (product - x * w) % q == 0 && std::abs(product) <= TestType::bound(std::abs(x));
  };
  // Every factor on every loose value, then every factor where the range ends.
  constexpr int32_t most = TestType::max_input;
  for (int32_t w = 0; w < q; ++w) {
    const auto factor = TestType::prepare(w);
    CAPTURE(w);
    REQUIRE_FOR_ALL(-loose_bound, loose_bound, is_right(x, w, factor));
    REQUIRE_FOR_ALL(most - q, most, is_right(x, w, factor) && is_right(-x, w, factor));
  }
  // The whole range, for the factors that are stored as the largest numbers.
  for (const int64_t stored : {-half_q, half_q}) {
    const int32_t w = Fq::mod(stored * Fq::inverse(TestType::scale));
    const auto factor = TestType::prepare(w);
    REQUIRE_FOR_ALL(-most, most, is_right(x, w, factor));
  }
}

TEST_CASE("another prime field has its constants, and Shoup's product", "[field]") {
  using Wide = PrimeField<8380417, 1753, 512>;
  STATIC_REQUIRE(Wide::zeta(256) == Wide::q - 1);
  STATIC_REQUIRE(Wide::mod(int64_t{Wide::zeta(-5)} * Wide::zeta(5)) == 1);
  STATIC_REQUIRE(Wide::inverse(256) == 8347681);  // FIPS 204, algorithm 42.
  STATIC_REQUIRE(Wide::q_inverse == 58728449);    // FIPS 204, algorithm 49.
  using Reduction = ShoupOver<Wide>;
  STATIC_REQUIRE(ReductionMethod<Reduction>);
  for (int exponent = 0; exponent < 512; ++exponent) {
    const int64_t w = Wide::zeta(exponent);
    const auto is_right = [&, factor = Reduction::prepare(w)](int64_t x) {
      const int32_t product = Reduction::multiply(x, factor);
      return Wide::mod(product - x * w) == 0 && std::abs(product) <= Reduction::bound(std::abs(x));
    };
    REQUIRE_FOR_ALL(-2000, 2000, is_right(x) && is_right(x * (INT32_MAX / 2000)));
  }
}

}  // namespace
}  // namespace pqbench::emulated::q3329
