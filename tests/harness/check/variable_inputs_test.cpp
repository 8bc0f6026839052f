// Inputs whose items differ in length, on a workload that sums each item's bytes.
#include <cstring>
#include <fstream>
#include <numeric>
#include <set>

#include "harness/check/fresh_inputs.hpp"
#include "harness/check/replay.hpp"
#include "runtime/rules.hpp"
#include "schemes/common/reference/symmetric.hpp"
#include "tests/harness/devices.hpp"
#include "tests/runtime/toy_kernels.hpp"

namespace pqbench {
namespace {

Workload summing(const std::function<size_t(size_t index)>& length) {
  return {{.scheme = "toy",
           .op = "sum",
           .inputs = variable_input("message", 100),
           .outputs = {{"output", sizeof(uint32_t)}}},
          {.make_input =
               [length](uint64_t seed, size_t index) {
                 Bytes message = seeded_bytes(seed, "message", index, length(index) + 1);
                 message.pop_back();
                 return Record{{"message", message}};
               },
           .reference =
               [](Inputs in, Outputs out) {
                 const uint32_t sum = std::accumulate(in[0].begin(), in[0].end(), 0U);
                 std::memcpy(out[0].data(), &sum, sizeof sum);
               }}};
}

/// A pool of five has 0, 7, 0, 0 and 130 bytes. The last is over the buffer's limit.
size_t uneven(size_t index) { return std::array<size_t, 5>{0, 7, 0, 0, 130}[index % 5]; }

Implementation kernel_for(const Workload& workload, Backend backend, bool from_host = false) {
  return {.workload = &workload,
          .backend = backend,
          .variant = {},
          .planner = backend == Backend::cuda ? gpu::sum_bytes : emulated::sum_bytes,
          .from_host = from_host};
}

void flip(Device& device, std::byte* address) {
  std::byte value{};
  device.copy({&value, address, 1});
  value = ~value;
  device.copy({address, &value, 1});
}

TEST_CASE("every item of a sliced batch has bytes of its own, even if none", "[variable]") {
  for (const Backend backend : test::kernel_backends()) {
    const auto device = open_device(backend);
    for (const bool is_empty : {false, true}) {
      const Workload workload = summing([=](size_t index) { return is_empty ? 0 : uneven(index); });
      for (const bool from_host : {false, true}) {
        CAPTURE(is_empty, from_host);
        Checker checker(*device, kernel_for(workload, backend, from_host),
                        make_pool(workload, 0, 9), 5, 102, /*slices=*/3);
        const Job job = checker.job(choose_schedule(checker.plan(), device->executor()));
        CHECK(checker.run(job.schedule).value_or("").empty());
        CHECK(job.buffers[0].variable_bytes == (is_empty ? 0 : 20 * 137 + 7));
        Extent last{};
        device->copy({reinterpret_cast<std::byte*>(&last),
                      job.buffers[1].device + 101 * sizeof last, sizeof last});
        CHECK(last.offset == (is_empty ? 0 : 20 * 137));
      }
    }
  }
}

TEST_CASE("a changed message, extent or guard is blamed on its own item", "[variable]") {
  const Workload workload = summing(uneven);
  for (const Backend backend : test::kernel_backends()) {
    const auto device = open_device(backend);
    Checker checker(*device, kernel_for(workload, backend), make_pool(workload, 0, 5), 5, 12);
    const Job job = checker.job(choose_schedule(checker.plan(), device->executor()));
    REQUIRE_FALSE(checker.run(job.schedule));
    const auto fault_at = [&](size_t buffer, size_t offset) {
      flip(*device, job.buffers[buffer].device + offset);
      const std::string fault = checker.find_fault().value_or("");
      flip(*device, job.buffers[buffer].device + offset);
      return fault;
    };
    CHECK(fault_at(0, 0) == "item 1: the input message was changed at byte 0");
    CHECK(fault_at(0, 137 + 7) == "item 9: the input message was changed at byte 0");
    CHECK(fault_at(0, 2 * 137 + 6) == "item 11: the input message was changed at byte 6");
    CHECK(fault_at(0, 2 * 137 + 7) == "a stray write to byte 1 past the end of message");
    CHECK(fault_at(1, 11 * 16 + 8) == "item 11: the input message_extents was changed at byte 8");
  }
}

TEST_CASE("a wrong record is dumped with its own message, and no extents", "[variable]") {
  namespace fs = std::filesystem;
  const Workload workload = summing(uneven);
  for (const Backend backend : test::kernel_backends()) {
    const auto device = open_device(backend);
    for (const Bytes& message : {Bytes{}, Bytes{4, 5, 6}}) {
      const std::vector<Record> records{{{"message", {1, 2}}},
                                        {{"message", message}, {"output", {9, 9, 9, 9}}}};
      std::string folder = fs::temp_directory_path() / "pqbench-dump-XXXXXX";
      REQUIRE(mkdtemp(folder.data()) != nullptr);
      Dump dump(folder, "sum");
      const auto verdicts = replay(
          *device, kernel_for(workload, backend), records,
          [&](const Plan& plan) { return choose_schedule(plan, device->executor()); }, dump);
      CHECK_FALSE(verdicts.at(0));
      CHECK(verdicts.at(1));
      const fs::path item = fs::path(folder) / "sum-item-1";
      std::ifstream file(item / "input-message.bin", std::ios::binary);
      CHECK(file.is_open());
      CHECK(Bytes(std::istreambuf_iterator(file), {}) == message);
      CHECK_FALSE(fs::exists(item / "input-message_extents.bin"));
      fs::remove_all(folder);
    }
  }
}

TEST_CASE("fresh messages are all distinct, and keep their places", "[variable]") {
  std::mt19937_64 random(3);  // NOLINT(bugprone-random-generator-seed): to be repeatable.
  constexpr size_t batch = 200;
  constexpr size_t length = 33;
  const Workload workload = summing([](size_t /*index*/) { return length; });
  const Dataset pool = make_pool(workload, 0, Mixture::donor_count);
  for (const Backend backend : test::kernel_backends()) {
    const auto device = open_device(backend);
    for (const bool from_host : {false, true}) {
      Checker checker(*device, kernel_for(workload, backend, from_host), pool, 3, batch);
      const Job job = checker.job(choose_schedule(checker.plan(), device->executor()));
      FreshInputs fresh(*device, pool, job, random);
      fresh.write();
      device->executor().prepare(job.plan, job.schedule);
      job.enqueue(device->executor(), device->stream());
      device->wait();
      std::vector<std::array<std::byte, length>> messages(batch);
      device->copy({messages[0].data(), job.buffers[0].device, batch * length});
      CHECK(std::set(messages.begin(), messages.end()).size() == batch);
      Dump nowhere(std::nullopt, "");
      CHECK(fresh.find_fault(nowhere).value_or("").empty());
      checker.restore_inputs();
      CHECK(checker.run(job.schedule).value_or("").empty());
    }
  }
}

}  // namespace
}  // namespace pqbench
