#include "harness/measure/profile/kernel_profile.hpp"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "base/text.hpp"

namespace pqbench {
namespace {

// The file is two launches of ML-KEM-768's encapsulation on an H200, less most of the metrics.
TEST_CASE("ncu's raw page gives each launch's stage, busiest unit and main stall", "[profile]") {
  const auto profiles = parse_kernel_profiles(TextFile::read("tests/data/ncu-raw-page.csv").text);
  REQUIRE(profiles.size() == 2);
  const KernelProfile& sampler = profiles.front();
  CHECK(sampler.stage == "sample-matrix");
  CHECK(sampler.time_ns == 2'032'640);
  CHECK(sampler.registers == 114);
  CHECK(sampler.occupancy_percent == 17.97);
  CHECK(sampler.memory_bytes_per_s.value() == Catch::Approx(589.465e9));
  CHECK(sampler.busiest_unit.value().name == "ALU");
  CHECK(sampler.main_stall.value().name == "math pipe throttle");
  CHECK(sampler.main_stall->percent == Catch::Approx(100 * 1.54 / 5.33));
  CHECK(profiles.back().busiest_unit.value().name == "L2");
}

TEST_CASE("metrics that a report lacks are left empty", "[profile]") {
  const auto profiles = parse_kernel_profiles(R"csv(==WARNING== a remark
"Kernel Name","launch__registers_per_thread","gpu__time_duration.sum"
"","register/thread","ns"
"mine(int, int)","32","n/a"
)csv");
  REQUIRE(profiles.size() == 1);
  CHECK(profiles[0].kernel == "mine(int, int)");
  CHECK(profiles[0].registers == 32);
  CHECK_FALSE((profiles[0].time_ns || profiles[0].busiest_unit || profiles[0].main_stall));
}

}  // namespace
}  // namespace pqbench
