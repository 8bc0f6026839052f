// What the library does on a GPU, as far as a model of one shows it.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <filesystem>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "library/host_form.hpp"
#include "runtime/rules.hpp"
#include "schemes/common/reference/symmetric.hpp"
#include "tests/allocations.hpp"

namespace pqbench::library {
namespace {

using Catch::Matchers::ContainsSubstring;

/// Goes through a GPU executor's steps, and only counts them.
class CountingExecutor final : public Executor {
 public:
  Generation generation = *std::ranges::find(generations, 90U, &Generation::architecture);
  bool has_tensor_cores = true;
  size_t steps = 0;

  [[nodiscard]] DeviceProperties properties() const override { return generation.properties(); }

  KernelFacts examine(const Kernel& kernel, unsigned block) override {
    const Unit unit = kernel.traits.unit;
    if (!has_tensor_cores && (unit == Unit::int8_tensor || unit == Unit::fp16_tensor)) {
      throw Unsupported("it has no tensor cores");
    }
    return generation.examine(kernel, block);
  }

 private:
  void queue_batch(const Call& call, Stream stream) override {
    for (size_t slice = 0; slice < call.plan.slice_count(); ++slice) {
      for (size_t stage = 0; stage < call.plan.stages().size(); ++stage) {
        queue_stage(call, call.plan.slice(slice), stage, stream);
      }
    }
  }

  void queue_copy(const Copy& /*copy*/, Stream /*stream*/) override { ++steps; }
  void queue_kernel(const char* /*name*/, const Kernel& /*kernel*/, Shape /*shape*/,
                    void* /*arguments*/, Stream /*stream*/, Start /*start*/) override {
    ++steps;
  }
};

/// It runs nothing, so its buffers need only addresses.
struct ModelGpu : Device {
  std::string model = "a model";
  CountingExecutor counting;
  bool captures = false;
  size_t filled_bytes = 0;
  size_t waits = 0;

  [[nodiscard]] Backend backend() const override { return Backend::cuda; }
  [[nodiscard]] std::string name() const override { return model; }
  [[nodiscard]] Adapters adapters() const override { return gpu::adapters(); }
  Executor& executor() override { return counting; }
  void launch(const Kernel& /*kernel*/, Shape /*shape*/, void* /*arguments*/, Span /*written*/,
              Stream /*stream*/) override {
    ++counting.steps;
  }
  void fill(Span memory, uint8_t /*value*/, Stream /*stream*/) override {
    filled_bytes += memory.size();
  }
  void copy(const Copy& /*copy*/, Stream /*stream*/) override { ++counting.steps; }
  bool is_capturing(Stream /*stream*/) override { return captures; }
  bool reaches(const void* /*address*/) override { return true; }
  bool host_reaches(const void* /*address*/) override { return true; }
  bool is_pinned(Span /*memory*/) override { return false; }
  Memory allocate(size_t /*bytes*/, Place /*place*/) override { throw std::bad_alloc(); }
  Stream own_stream() override { return nullptr; }
  void wait(Stream /*stream*/) override { ++waits; }
  void wait_for_all_streams() noexcept override { ++waits; }
};

/// Queues with buffers that lie far apart, and gives the number of allocations.
size_t enqueue_on_model(Operation& operation, bool with_optional) {
  constexpr size_t span = size_t{1} << 40;
  const auto place = [](size_t index) {
    return reinterpret_cast<void*>((index + 1) * span);  // NOLINT(performance-no-int-to-ptr)
  };
  std::vector<pqbench_argument> arguments;
  for (const Parameter& parameter : operation.parameters()) {
    if (with_optional || !parameter.is_optional) {
      arguments.push_back({parameter.buffer.name.c_str(), place(arguments.size()),
                           parameter.buffer.is_variable ? operation.batch() : span});
    }
  }
  const size_t before = test::allocations();
  operation.enqueue(arguments, place(arguments.size()), span, nullptr);
  return test::allocations() - before;
}

TEST_CASE("a queued call neither allocates nor waits, and has the rules' schedule", "[library]") {
  for (const Spec& spec : all_specs()) {
    for (const size_t batch : {size_t{1}, spec.full_batch}) {
      if (spec.role != Role::protocol) {
        continue;
      }
      CAPTURE(spec.scheme, spec.op, spec.shares_key(), batch);
      ModelGpu gpu;
      const size_t before = test::allocations();
      Operation operation({spec, batch}, gpu);
      REQUIRE(test::allocations() > before);
      REQUIRE(enqueue_on_model(operation, true) + enqueue_on_model(operation, false) == 0);
      REQUIRE((gpu.waits == 0 && gpu.counting.steps > 0));

      const auto& [method, plan, schedule] = operation.choice();
      const bool is_kyber = spec.scheme.starts_with("ml-kem") || spec.scheme.starts_with("kyber");
      REQUIRE(method == (is_kyber                            ? "3-phase"
                         : spec.scheme.starts_with("ml-dsa") ? "butterfly"
                                                             : "tensor"));
      const Plan swept(
          spec, find_entry(Backend::cuda, spec.scheme, spec.op, method, spec.shares_key()).planner,
          batch, {choose_slices(spec, batch, false, gpu.counting.properties())});
      REQUIRE(schedule == choose_schedule(swept, gpu.counting));
    }
  }
}

TEST_CASE("a call that is being captured needs coins", "[library]") {
  ModelGpu gpu;
  gpu.captures = true;
  for (const auto& [scheme, op] :
       {std::pair{"saber", "keygen"}, {"ml-kem-768", "encaps"}, {"ml-dsa-65", "sign"}}) {
    gpu.counting.steps = gpu.filled_bytes = 0;
    Operation operation({find_spec(scheme, op, false), 64}, gpu);
    CHECK_THROWS_WITH(enqueue_on_model(operation, false), ContainsSubstring("give coins"));
    CHECK(gpu.counting.steps + gpu.filled_bytes == 0);
    CHECK_NOTHROW(enqueue_on_model(operation, true));
  }
  Operation verify({find_spec("ml-dsa-65", "verify", false), 64}, gpu);
  CHECK_NOTHROW(enqueue_on_model(verify, false));
}

TEST_CASE("ML-KEM's public matrix is not erased, which would be most of the work", "[library]") {
  for (const char* op : {"keygen", "encaps", "decaps"}) {
    ModelGpu gpu;
    Operation operation({find_spec("ml-kem-768", op, false), 1 << 18}, gpu);
    enqueue_on_model(operation, true);
    CHECK(gpu.filled_bytes > 0);
    CHECK(gpu.filled_bytes < operation.workspace_bytes() / 5);
  }
}

TEST_CASE("a GPU that cannot run the fastest method takes the next", "[library]") {
  ModelGpu gpu;
  gpu.counting.has_tensor_cores = false;
  CHECK(choose({find_spec("ml-kem-768", "encaps", false), 64}, gpu).method == "butterfly");
  CHECK(choose({find_spec("saber", "encaps", false), 64}, gpu).method == "dp2a");
  CHECK(choose({find_spec("lac-128", "encaps", true), 64}, gpu).method == "schoolbook");
  CHECK_THROWS_AS(choose({find_spec("saber", "encaps", false), 64, "tensor"}, gpu), Unsupported);
}

TEST_CASE("a GPU gets each schedule that configs/tuned has for it", "[library]") {
  std::string files;
  for (const auto& file : std::filesystem::directory_iterator("configs/tuned")) {
    files += TextFile::read(file.path()).text;
  }
  size_t in_files = 0;
  for (size_t at = 0; (at = files.find("\"schedule\":", at)) != std::string::npos; ++at) {
    ++in_files;
  }
  CHECK(tuned_schedules().size() == in_files);

  size_t unlike_the_rules = 0;
  for (const TunedSchedule& tuned : tuned_schedules()) {
    CAPTURE(tuned.gpu, tuned.scheme, tuned.op, tuned.batch);
    const std::string method(tuned.variant.front());
    const Wanted wanted{find_spec(tuned.scheme, tuned.op, tuned.keys == "shared"), tuned.batch,
                        method.c_str(), tuned.scope == "host"};
    ModelGpu gpu;
    gpu.counting.generation.sm_count = tuned.sm_count;
    unlike_the_rules += choose(wanted, gpu).schedule.text() != tuned.schedule ? 1 : 0;
    gpu.model = tuned.gpu;
    CHECK(choose(wanted, gpu).schedule.text() == tuned.schedule);
  }
  CHECK(unlike_the_rules > 0);
}

#ifdef PQ_HAS_EMULATOR
/// The emulator, with a record of its memory and its seeds.
struct WatchedEmulator final : ModelGpu {
  std::unique_ptr<Device> inner = open_emulator();
  std::vector<Span> memory;
  std::vector<Seed> seeds;
  bool fails_at_the_end = false;
  bool pins_all = false;

  [[nodiscard]] Backend backend() const override { return Backend::emulator; }
  [[nodiscard]] Adapters adapters() const override { return inner->adapters(); }
  Executor& executor() override { return inner->executor(); }
  void launch(const Kernel& kernel, Shape shape, void* arguments, Span written,
              Stream stream) override {
    if (kernel.emulated_entry == adapters().coins.emulated_entry) {
      seeds.push_back(static_cast<CoinsArgs*>(arguments)->seed);
    }
    if (fails_at_the_end && kernel.emulated_entry == adapters().ok.emulated_entry) {
      throw DeviceError("the launch failed");
    }
    inner->launch(kernel, shape, arguments, written, stream);
  }
  void fill(Span part, uint8_t value, Stream stream) override { inner->fill(part, value, stream); }
  void copy(const Copy& copy, Stream stream) override { inner->copy(copy, stream); }
  bool is_pinned(Span /*memory*/) override { return pins_all; }
  Memory allocate(size_t bytes, Place place) override {
    Memory made = inner->allocate(bytes, place);
    std::ranges::fill(memory.emplace_back(made.get(), bytes), std::byte{});
    return made;
  }

  [[nodiscard]] bool holds(ByteView secret) const {
    return std::ranges::any_of(memory, [&](Span part) {
      return !std::ranges::search(part, std::as_bytes(secret)).empty();
    });
  }
};

Bytes coins_of(const Seed& seed, uint64_t index, size_t bytes) {
  return shake256({{reinterpret_cast<const uint8_t*>(&seed), sizeof seed},
                   {reinterpret_cast<const uint8_t*>(&index), sizeof index}},
                  bytes);
}

TEST_CASE("an item's coins are SHAKE256 of the seed and its index, at any length", "[library]") {
  const auto emulator = open_emulator();
  constexpr size_t count = 101;
  for (const size_t bytes : {1, 32, 136, 137, 2413}) {
    Bytes coins(count * bytes + 1, 0xA5);
    CoinsArgs arguments{count,
                        {1, 2, 3, 4, 5, 6, 7, ~uint64_t{0}},
                        {reinterpret_cast<std::byte*>(coins.data()), bytes}};
    emulator->launch(emulator->adapters().coins, {1, 64}, &arguments,
                     std::as_writable_bytes(std::span(coins)), nullptr);
    Bytes expected;
    for (size_t index = 0; index < count; ++index) {
      std::ranges::copy(coins_of(arguments.seed, index, bytes), std::back_inserter(expected));
    }
    expected.push_back(0xA5);
    CHECK(coins == expected);
  }
}

TEST_CASE("the host form leaves no secret in its memory, even when it fails", "[library]") {
  const Spec& spec = find_spec("ml-kem-512", "encaps", true);
  Bytes pk(800, 1);
  Bytes coins(32);
  Bytes ct(768);
  Bytes ss(32);
  uint8_t ok = 0;
  const std::array<pqbench_argument, 5> arguments{{{"pk", pk.data(), pk.size()},
                                                   {"ct", ct.data(), ct.size()},
                                                   {"ss", ss.data(), ss.size()},
                                                   {"ok", &ok, 1},
                                                   {"coins", coins.data(), coins.size()}}};
  for (const bool is_pinned : {false, true}) {
    WatchedEmulator device;
    device.pins_all = is_pinned;
    Operation operation({spec, 1, nullptr, true}, device);
    HostForm form(operation, device);
    const auto holds_a_secret = [&] {
      // The second half of G(m || H(pk)), which only the workspace ever has.
      const Bytes derived = sha3_512({coins, sha3_256({pk})});
      return device.holds(coins) || device.holds(ss) || device.holds(ByteView(derived).last(32));
    };

    form.run(arguments);  // The memory then has room for every call, and never moves.
    form.run(std::span(arguments).first(4));
    std::ranges::copy(coins_of(device.seeds.at(0), 0, 32), coins.begin());
    CHECK((ok == 1 && device.holds(ct) && !holds_a_secret()));
    CHECK(device.memory.size() == (is_pinned ? 1 : 2));
    const Bytes from_drawn_coins = ss;

    std::ranges::fill(ss, 0);
    form.run(arguments);
    CHECK((ss == from_drawn_coins && !holds_a_secret()));

    device.fails_at_the_end = true;
    CHECK_THROWS_WITH(form.run(arguments), "the launch failed");
    CHECK_FALSE(holds_a_secret());
  }
}
#endif

}  // namespace
}  // namespace pqbench::library
