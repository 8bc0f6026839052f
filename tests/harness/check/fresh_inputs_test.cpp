#include "harness/check/fresh_inputs.hpp"

#include <set>

#include "harness/select/axes.hpp"
#include "tests/harness/devices.hpp"

namespace pqbench {
namespace {

std::vector<Configuration> selected(const Flags& flags, Backend backend) {
  return expand(make_request(std::nullopt, flags), backend, Omitted::defaults);
}

TEST_CASE("fresh inputs are all distinct, and new each time", "[fresh]") {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): to be repeatable.
  const auto host = open_device(Backend::cpu);
  const Flags flags{{"scheme", "kyber-512"}, {"op", "keygen,encaps,decaps,ntt"}};
  for (const Configuration& configuration : selected(flags, Backend::cpu)) {
    const Implementation& implementation = *configuration.implementation;
    const Dataset pool = make_pool(*implementation.workload, 0, Mixture::donor_count);
    constexpr size_t batch = 2000;
    const Checker checker(*host, implementation, pool, pool.count, batch);
    const Job job = checker.job({});
    FreshInputs fresh(*host, pool, job, random);
    const size_t last = implementation.spec().inputs.size() - 1;
    const size_t bytes = implementation.spec().inputs[last].bytes;
    std::set<std::vector<std::byte>> seen;
    for (int run = 0; run < 3; ++run) {
      for (const std::byte* item = job.buffers[last].device;
           item < job.buffers[last].device + batch * bytes; item += bytes) {
        seen.emplace(item, item + bytes);
      }
      fresh.write();
    }
    INFO(describe(implementation));
    CHECK(seen.size() == pool.count + 2 * batch);
  }
}

TEST_CASE("every operation's kernels agree with the reference on fresh inputs", "[fresh]") {
  std::mt19937_64 random(2);  // NOLINT(bugprone-random-generator-seed): to be repeatable.
  const Flags flags{
      {"scheme",
       "ml-kem-512,lightsaber,efrodokem-640-shake,ntruhps2048509,lac-128,cyclic-512,ml-dsa-44"},
      {"op", "*"}};
  for (const Backend backend : test::kernel_backends()) {
    const auto device = open_device(backend);
    const Workload* previous = nullptr;
    for (const Configuration& configuration : selected(flags, backend)) {
      const Implementation& implementation = *configuration.implementation;
      if (std::exchange(previous, implementation.workload) == implementation.workload) {
        continue;
      }
      const Dataset pool = make_pool(*implementation.workload, 0, Mixture::donor_count);
      const Checker checker(*device, implementation, pool, 2, 2);
      const Job job = checker.job(
          choose_schedule(checker.plan(), device->executor(), {.path = Path::throughput}));
      FreshInputs fresh(*device, pool, job, random);
      fresh.write();
      device->executor().prepare(job.plan, job.schedule);
      job.enqueue(device->executor(), device->stream());
      Dump nowhere(std::nullopt, "");
      INFO(describe(implementation));
      CHECK(fresh.find_fault(nowhere).value_or("").empty());
    }
  }
}

}  // namespace
}  // namespace pqbench
