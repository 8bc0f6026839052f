#include "harness/measure/samples.hpp"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

namespace pqbench {
namespace {

Samples samples_of(const std::vector<double>& times_ns, int repeats = 1) {
  Samples samples;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    for (const double time : times_ns) {
      samples.add(time);
    }
  }
  return samples;
}

TEST_CASE("the statistics are the usual ones", "[timing]") {
  const Samples samples = samples_of({40, 10, 30, 20});
  CHECK(samples.quantile_ns(0) == 10);
  CHECK(samples.median_ns() == 25);
  CHECK(samples.quantile_ns(0.99) == Catch::Approx(39.7));
  CHECK(samples.noise_percent().value() == Catch::Approx(51.6398));
}

TEST_CASE("one sample has a median and no noise", "[timing]") {
  CHECK(samples_of({7}).median_ns() == 7);
  CHECK_FALSE(samples_of({7}).noise_percent());
}

TEST_CASE("sampling needs enough samples, enough time and low noise, all three", "[timing]") {
  const StoppingRule rule;
  CHECK(samples_of({3e6}, 10).are_enough(rule, 0.1));
  CHECK_FALSE(samples_of({3e6}, 9).are_enough(rule, 0.1));
  CHECK_FALSE(samples_of({1e6}, 10).are_enough(rule, 0.1));
  CHECK_FALSE(samples_of({3e6, 3.2e6}, 50).are_enough(rule, 0.1));
}

TEST_CASE("the timeout ends sampling, but not before one sample", "[timing]") {
  CHECK(samples_of({1, 100}).are_enough({}, 2));
  CHECK_FALSE(Samples().are_enough({}, 1000));
}

}  // namespace
}  // namespace pqbench
