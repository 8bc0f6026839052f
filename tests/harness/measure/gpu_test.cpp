// Limits, clocks and energy, on a made-up GPU.
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <thread>

#include "harness/measure/gpu_state.hpp"
#include "harness/measure/limits/peaks.hpp"
#include "harness/select/configurations.hpp"

namespace pqbench {
namespace {

using namespace std::chrono_literals;

Sensors sensors_of(const char* ailment, const char* gpu = "NVIDIA A100") {
  setenv("FAKE_NVML", ailment, 1);
  return Sensors({.name = gpu, .pci_address = "0000:01:00.0"}, PQ_FAKE_NVML);
}

std::pair<std::optional<unsigned>, std::optional<bool>> watch(const Sensors& sensors) {
  ClockWatch watch(sensors, 1980);
  watch.look();
  return {watch.median_mhz(), watch.throttled()};
}

TEST_CASE("a GPU is throttled if its clock is low, or power holds it down", "[gpu]") {
  CHECK(watch(sensors_of("none")) == std::pair(std::optional(1980U), std::optional(false)));
  CHECK(watch(sensors_of("idling")) == std::pair(std::optional(210U), std::optional(true)));
  CHECK(watch(sensors_of("capped")) == std::pair(std::optional(1980U), std::optional(true)));
}

TEST_CASE("a MIG instance has its GPU's clock and driver, but not its energy", "[gpu]") {
  CHECK(sensors_of("none").energy_joules());
  const Sensors sensors = sensors_of("none", "NVIDIA A100-SXM4-40GB MIG 1g.5gb");
  CHECK(sensors.sm_clock_mhz() == 1980);
  CHECK(sensors.driver_release() == "570.86.15");
  CHECK_FALSE(sensors.energy_joules());
}

TEST_CASE("without NVML, or with it denied, nothing is known and nothing fails", "[gpu]") {
  for (const Sensors& sensors :
       {Sensors({.name = "", .pci_address = "0"}, "libno-such.so"), sensors_of("denied")}) {
    CHECK_FALSE(watch(sensors).first);
    CHECK_FALSE(watch(sensors).second.has_value());
    CHECK_FALSE(measure_joules(sensors, [] { FAIL("there is nothing to run it for"); }, 1s));
  }
}

TEST_CASE("energy is the power between steps of the counter, times a run's length", "[gpu]") {
  std::chrono::duration<double> busy{};
  double runs = 0;
  const auto work = [&] {
    const auto start = std::chrono::steady_clock::now();
    std::this_thread::sleep_for(5ms);
    busy += std::chrono::steady_clock::now() - start;
    ++runs;
  };
  const std::optional<double> joules = measure_joules(sensors_of("none"), work, 525ms);
  REQUIRE(joules);
  CHECK(*joules == Catch::Approx(100 * busy.count() / runs).epsilon(0.1));
  CHECK_FALSE(measure_joules(sensors_of("stuck"), work, 50ms));
}

TEST_CASE("the limit is set by the peak that an item meets first", "[gpu]") {
  const Peaks peaks{.keccak = 4.4e9,
                    .memory = 3e12,
                    .read = 3.2e12,
                    .copy = 50e9,
                    .copy_both_ways = 40e9,
                    .int32 = 16e12,
                    .dp2a = 32e12,
                    .int8_tensor = 600e12,
                    .fp16_tensor = 300e12,
                    .int8_wgmma = std::nullopt,
                    .fp16_wgmma = 450e12};
  const auto check = [&](const Flags& flags, bool warm, const char* bound, double ops_per_s) {
    const auto selected =
        expand(make_request(std::nullopt, flags), Backend::cuda, Omitted::defaults);
    INFO(describe(*selected.at(0).implementation));
    const Limit limit = find_limit(peaks, *selected[0].implementation, warm).value();
    CHECK(std::string(limit.bound) == bound);
    CHECK(limit.ops_per_s == Catch::Approx(ops_per_s));
    CHECK_FALSE(find_limit({}, *selected[0].implementation, warm));
  };
  const auto encaps = [](const char* keys, const char* scope) {
    return Flags{{"scheme", "ml-kem-768"},
                 {"op", "encaps"},
                 {"method", "3-phase"},
                 {"keys", keys},
                 {"scope", scope}};
  };
  check(encaps("distinct", "device"), false, "keccak", 4.4e9 / 44);
  check(encaps("distinct", "host"), false, "copy", 40e9 / (1088 + 32 + 1));
  check(encaps("shared", "host"), false, "copy", 50e9 / (1088 + 32 + 1));

  const auto sign = [](const char* message_bytes, const char* scope) {
    return Flags{{"scheme", "ml-dsa-65"},
                 {"op", "sign"},
                 {"method", "3-phase"},
                 {"message-bytes", message_bytes},
                 {"scope", scope}};
  };
  // The matrix, mu and the masks' seed, and 33 permutations in each of 5.13 attempts.
  check(sign("32", "device"), false, "keccak", 4.4e9 / (150 + 2 + 169));
  check(sign("64k", "host"), false, "copy", 50e9 / (4032 + 32 + 1 + 2 * 16 + 65536));

  const auto matvec = [](const char* method) {
    return Flags{{"scheme", "saber"}, {"op", "matvec"}, {"method", method}};
  };
  constexpr double products = 9 * 256 * 256;
  check(matvec("schoolbook"), false, "integer", 16e12 / products);
  check(matvec("dp2a"), false, "dp2a", 32e12 / products);
  check(matvec("tensor"), false, "memory", 1 / (2 * 3 * 512 / 3e12 + (6 * 512 + 3 * 256) / 3.2e12));
  check(matvec("tensor"), true, "tensor", 600e12 / (2 * products));
  check({{"scheme", "cyclic-1024"}, {"method", "tensortru"}}, false, "tensor",
        450e12 / (1024 * 1024));
}

}  // namespace
}  // namespace pqbench
