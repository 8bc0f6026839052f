#include <algorithm>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <numeric>
#include <random>

#include "base/errors.hpp"
#include "tests/harness/devices.hpp"
#include "tests/runtime/toy_kernels.hpp"

namespace pqbench {
namespace {

using Catch::Matchers::ContainsSubstring;

template <class T>
std::span<const std::byte> bytes_of(const std::vector<T>& values) {
  return std::as_bytes(std::span(values));
}

/// Runs a plan with one output of words, from host memory and back.
std::vector<uint32_t> run(Device& device, const Plan& plan, const Schedule& schedule,
                          const std::vector<std::span<const std::byte>>& inputs) {
  std::vector<uint32_t> output(plan.batch());
  std::vector<Memory> memory;
  const auto allocate = [&](size_t bytes, Place place) {
    return memory.emplace_back(device.allocate(bytes, place)).get();
  };
  std::vector<Binding> buffers;
  const auto add = [&](std::span<const std::byte> data) {
    buffers.push_back({allocate(data.size(), Place::device),
                       allocate(data.size(), Place::pinned_host), data.size()});
    std::ranges::copy(data, buffers.back().host);
  };
  std::ranges::for_each(inputs, add);
  add(bytes_of(output));
  device.executor().prepare(plan, schedule);
  device.executor().enqueue(plan, schedule, buffers,
                            allocate(plan.workspace_bytes() + 1, Place::device), device.stream());
  device.wait();
  std::memcpy(output.data(), buffers.back().host, bytes_of(output).size());
  return output;
}

TEST_CASE("items of different lengths are copied, sliced and read", "[executor]") {
  const Spec spec{.scheme = "toy",
                  .op = "sum",
                  .inputs = variable_input("message", 1000),
                  .outputs = {{"output", 4}}};
  Bytes messages;
  std::vector<Extent> extents;
  std::vector<uint32_t> sums;
  for (uint32_t index = 0; index < 200; ++index) {
    const uint32_t length = index * 37 % 1001;
    extents.push_back({messages.size(), length});
    messages.insert(messages.end(), length, index);
    sums.push_back(length * index);
  }
  for (const Backend backend : test::kernel_backends()) {
    const auto device = open_device(backend);
    const Plan plan(spec, backend == Backend::cuda ? gpu::sum_bytes : emulated::sum_bytes,
                    sums.size(), {.slices = 7});
    CHECK(run(*device, plan, choose_schedule(plan, device->executor()),
              {bytes_of(messages), bytes_of(extents)}) == sums);
  }
}

TEST_CASE("a stage repeats until its items are done, on no more blocks than fit", "[executor]") {
  const Spec spec{
      .scheme = "toy", .op = "steps", .inputs = {{"input", 4}}, .outputs = {{"output", 4}}};
  for (const Backend backend : test::kernel_backends()) {
    std::vector<uint32_t> starts(backend == Backend::cuda ? 50'000 : 100);
    std::iota(starts.begin(), starts.end(), 1);
    std::vector<uint32_t> steps;
    for (uint32_t x : starts) {
      for (steps.push_back(0); x != 1; ++steps.back()) {
        x = x % 2 == 0 ? x / 2 : 3 * x + 1;
      }
    }
    const auto device = open_device(backend);
    const Plan plan(spec, backend == Backend::cuda ? gpu::count_steps : emulated::count_steps,
                    starts.size());
    const Schedule schedule = choose_schedule(plan, device->executor());
    const Shape shape = schedule.stages.back().shape;
    CHECK(shape.grid == device->executor()
                            .examine(plan.stages().back().kernels[0].kernel, shape.block)
                            .resident_blocks);
    CHECK(run(*device, plan, schedule, {bytes_of(starts)}) == steps);
  }
}

TEST_CASE("a missing or misaligned buffer is refused, and an empty batch needs none",
          "[executor]") {
  const Spec spec{
      .scheme = "toy", .op = "steps", .inputs = {{"input", 4}}, .outputs = {{"output", 4}}};
  const auto executor = make_host_executor(Backend::cpu);
  alignas(256) std::array<std::byte, 512> memory{};
  std::byte* const good = memory.data();
  const auto enqueue = [&](size_t batch, const std::vector<Binding>& buffers,
                           std::byte* workspace) {
    const Plan plan(spec, emulated::count_steps, batch);
    const Schedule schedule = choose_schedule(plan, *executor);
    executor->prepare(plan, schedule);
    executor->enqueue(plan, schedule, buffers, workspace, nullptr);
  };
  CHECK_NOTHROW(enqueue(0, {}, nullptr));
  CHECK_THROWS_WITH(enqueue(1, {{good}}, good), "toy steps takes 2 buffers, not 1");
  CHECK_THROWS_WITH(enqueue(1, {{good}, {good + 4}}, good),
                    ContainsSubstring("output is null, or not aligned"));
  CHECK_THROWS_WITH(enqueue(1, {{good}, {good}}, good + 16), ContainsSubstring("the workspace"));
  CHECK_THROWS_WITH(enqueue(1, {{good, good}, {good}}, good), ContainsSubstring("on the host"));
}

TEST_CASE("any kernels, launch shapes and branches give the right outputs", "[executor]") {
  std::mt19937 random(12);  // NOLINT(bugprone-random-generator-seed): it must repeat.
  for (const Backend backend : test::kernel_backends()) {
    const auto device = open_device(backend);
    for (const Flags& flags :
         {Flags{{"scheme", "kyber-512"}, {"method", "butterfly"}, {"op", "decaps"}},
          Flags{{"scheme", "lightsaber"}, {"method", "dp2a"}, {"op", "encaps"}},
          Flags{{"scheme", "lac-128"}, {"method", "tensortru"}, {"op", "decaps"}},
          Flags{{"scheme", "ntruhps2048509"}, {"method", "tensortru"}, {"op", "pke-dec"}}}) {
      const Implementation& implementation =
          *expand(make_request(std::nullopt, flags), backend, Omitted::defaults)
               .at(0)
               .implementation;
      Checker checker(*device, implementation, make_pool(*implementation.workload, 0, 7), 7, 19);
      for (int round = 0; round < 4; ++round) {
        Schedule schedule;
        for (const Stage& stage : checker.plan().stages()) {
          const StageKernel& chosen = stage.kernels[random() % stage.kernels.size()];
          const Shape shape{1 + static_cast<unsigned>(random() % 3),
                            chosen.kernel.traits.block_multiple};
          schedule.stages.push_back({stage.name, chosen.mapping, shape,
                                     static_cast<unsigned>(random() % Schedule::max_branches)});
        }
        INFO(describe(implementation) << ": " << schedule.text());
        try {
          CHECK(checker.run(Schedule::parse(schedule.text())).value_or("right") == "right");
        } catch (const Unsupported&) {
          REQUIRE(backend == Backend::cuda);  // It is too old for tensor cores.
        }
      }
    }
  }
}

}  // namespace
}  // namespace pqbench
