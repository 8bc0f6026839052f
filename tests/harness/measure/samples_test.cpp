#include "harness/measure/samples.hpp"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <numeric>
#include <random>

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

TEST_CASE("a few stalls do not keep sampling from settling", "[timing]") {
  Samples samples = samples_of({3e6, 3e6, 3e6, 3e6, 3e6, 3e6, 3e6, 3e6, 3e6, 90e6}, 2);
  CHECK(samples.noise_percent() > 100);
  CHECK(samples.are_enough({}, 0.1));
}

TEST_CASE("the median's interval has the ranks of the sign test's tables", "[timing]") {
  const auto ranks = [](size_t count) {
    std::vector<double> times_ns(count);
    std::iota(times_ns.begin(), times_ns.end(), 1);
    const Interval interval = samples_of(times_ns).median_interval().value_or(Interval{0, 0});
    return std::pair(interval.low_ns, interval.high_ns);
  };
  CHECK(ranks(5) == std::pair(0.0, 0.0));
  CHECK(ranks(6) == std::pair(1.0, 6.0));
  CHECK(ranks(20) == std::pair(6.0, 15.0));
  CHECK(ranks(100) == std::pair(40.0, 61.0));
  CHECK(ranks(10000) == std::pair(4902.0, 5099.0));
}

TEST_CASE("the interval holds the true median 19 times in 20, though rounds differ", "[timing]") {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): to be repeatable.
  std::normal_distribution<double> normal;
  for (const size_t rounds : {2, 3, 5, 12}) {
    int hits = 0;
    for (int trial = 0; trial < 1000; ++trial) {
      Samples all;
      std::vector<double> medians_ns;
      while (medians_ns.size() < rounds) {
        const double luck_ns = 20 * normal(random);
        Samples round;
        while (round.count() < 10) {
          round.add(1000 + luck_ns + 3 * normal(random));
          all.add(round.in_order_taken().back());
        }
        medians_ns.push_back(round.median_ns());
      }
      const Interval interval = interval_over_rounds(all, medians_ns).value();
      hits += interval.low_ns <= 1000 && 1000 <= interval.high_ns ? 1 : 0;
    }
    CAPTURE(rounds);
    CHECK(hits >= 935);
    CHECK(hits <= 995);
  }
}

TEST_CASE("the timeout ends sampling, but not before one sample", "[timing]") {
  CHECK(samples_of({1, 100}).are_enough({}, 2));
  CHECK_FALSE(Samples().are_enough({}, 1000));
}

}  // namespace
}  // namespace pqbench
