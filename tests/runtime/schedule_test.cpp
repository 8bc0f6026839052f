// Schedules, and the rules that choose them, on made-up GPUs.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/errors.hpp"
#include "runtime/catalogue.hpp"
#include "runtime/rules.hpp"

namespace pqbench {
namespace {

using Catch::Matchers::ContainsSubstring;

/// An SM holds 1,024 threads, and so much shared memory.
class MadeUpGpu final : public DeviceModel {
 public:
  explicit MadeUpGpu(unsigned sm_count, size_t shared_bytes = 227 << 10, bool can_chain = false)
      : sm_count_(sm_count), shared_bytes_(shared_bytes), can_chain_(can_chain) {}

  [[nodiscard]] DeviceProperties properties() const override {
    return gpu_properties(sm_count_, can_chain_);
  }

  KernelFacts examine(const Kernel& kernel, unsigned block) override {
    if (kernel.traits.shared_bytes(block) > shared_bytes_) {
      throw Unsupported("too much shared memory");
    }
    const size_t by_memory = shared_bytes_ / std::max<size_t>(1, kernel.traits.shared_bytes(block));
    return {.resident_blocks =
                static_cast<unsigned>(std::min<size_t>(1024 / block, by_memory)) * sm_count_};
  }

 private:
  unsigned sm_count_;
  size_t shared_bytes_;
  bool can_chain_;
};

const CatalogueEntry& mlkem(const char* op) {
  return find_entry(Backend::cuda, "ml-kem-768", op, "3-phase");
}

Schedule schedule_for(const CatalogueEntry& entry, size_t batch, MadeUpGpu gpu,
                      const Overrides& given = {}) {
  const size_t slices = choose_slices(*entry.spec, batch, false, gpu.properties(), given);
  return choose_schedule(Plan(*entry.spec, entry.planner, batch, {slices}), gpu, given);
}

TEST_CASE("one operation hashes by warp, with what is independent on side branches", "[rules]") {
  CHECK(schedule_for(mlkem("decaps"), 1, MadeUpGpu(132)).text() ==
        "slices=1 hash-ciphertext=warp:1x32@1 sample-matrix=warp:9x32@2 decrypt=main:1x128 "
        "hash-seed=warp:1x32 sample-noise=warp:7x32 reencrypt=main:1x128");
}

MadeUpGpu chaining_gpu() { return MadeUpGpu(132, 227 << 10, /*can_chain=*/true); }

TEST_CASE("a small batch is chained, and keeps branches only where they shorten it", "[rules]") {
  CHECK(schedule_for(mlkem("encaps"), 1, chaining_gpu()).text() ==
        "slices=1 chained sample-matrix=warp:9x32 hash-key=warp:1x32 hash-seed=warp:1x32 "
        "sample-noise=warp:7x32 encrypt=main:1x128");
  const Schedule saber =
      schedule_for(find_entry(Backend::cuda, "saber", "encaps", "tensor"), 1, chaining_gpu());
  CHECK((saber.is_chained && saber.has_branches()));
  CHECK_FALSE(schedule_for(mlkem("encaps"), 8192, chaining_gpu()).is_chained);
}

TEST_CASE("a stage is sliced if its sponges fill the GPU and enough of its warps fit", "[rules]") {
  const auto sliced = [](size_t batch, size_t shared_kib) {
    std::string names;
    for (const StageSchedule& stage :
         schedule_for(mlkem("encaps"), batch, MadeUpGpu(132, shared_kib << 10)).stages) {
      names += stage.mapping == Mapping::sliced ? stage.stage + " " : "";
    }
    return names;
  };
  CHECK(sliced(4096, 227).empty());
  CHECK(sliced(16384, 227) == "sample-matrix sample-noise ");
  CHECK(sliced(65536, 227) == "sample-matrix hash-key hash-seed sample-noise ");
  CHECK(sliced(65536, 64) == "hash-key hash-seed sample-noise ");
}

TEST_CASE("the rules follow the device's properties", "[rules]") {
  CHECK(schedule_for(mlkem("encaps"), 20'000, MadeUpGpu(132)).slices == 1);
  CHECK(schedule_for(mlkem("encaps"), 20'000, MadeUpGpu(40)).slices == 4);
  CHECK(path_of(schedule_for(mlkem("encaps"), 1000, MadeUpGpu(132))) == Path::latency);
  CHECK(path_of(schedule_for(mlkem("encaps"), 1000, MadeUpGpu(40))) == Path::throughput);

  const CatalogueEntry& product =
      find_entry(Backend::cuda, "cyclic-512", "polymul", "tensortru", true);
  CHECK(schedule_for(product, 1024, MadeUpGpu(132)).stages.back().mapping == Mapping::fine);
  CHECK(schedule_for(product, 1024, MadeUpGpu(40)).stages.back().mapping == Mapping::coarse);
  CHECK(schedule_for(product, 1 << 16, MadeUpGpu(132)).stages.back().shape.block == 256);
  CHECK(schedule_for(product, 1 << 16, MadeUpGpu(132, 16 << 10)).stages.back().mapping ==
        Mapping::fine);
  const CatalogueEntry& fused =
      find_entry(Backend::cuda, "ntruhps2048509", "pke-dec", "tensortru", true);
  CHECK(schedule_for(fused, 1 << 16, MadeUpGpu(132)).stages.back().shape.block == 256);
  CHECK(schedule_for(fused, 1 << 16, MadeUpGpu(132, 40 << 10)).stages.back().shape.block < 256);
}

TEST_CASE("a given grid shapes the method's stage, and is each slice's only if asked", "[rules]") {
  for (const auto slices : {std::optional<size_t>(), std::optional<size_t>(4)}) {
    const Schedule schedule = schedule_for(mlkem("encaps"), 1 << 18, MadeUpGpu(132),
                                           {.slices = slices, .grid = 7, .block = 64});
    CHECK(schedule.slices == slices.value_or(1));
    CHECK(schedule.stages.back().shape == Shape{7, 64});
    CHECK(schedule.stages.front().shape.grid > 7);
  }
}

TEST_CASE("every entry's schedule reads back from its text, and fits its plan", "[schedule]") {
  size_t staggered = 0;
  for (const CatalogueEntry& entry : catalogue()) {
    for (const size_t batch : {size_t{1}, entry.spec->full_batch + 1}) {
      const Schedule chosen = schedule_for(entry, batch, chaining_gpu());
      const Schedule read = Schedule::parse(chosen.text());
      REQUIRE(read == chosen);
      REQUIRE_NOTHROW(check_schedule(Plan(*entry.spec, entry.planner, batch, {read.slices}), read));
      staggered += read.is_staggered ? 1 : 0;
    }
  }
  CHECK(staggered > 0);
}

TEST_CASE("text that is no schedule is refused, with the word at fault", "[schedule]") {
  for (const char* text : {"", "slices", "slices=-1", "slices=1x", "a=main:1x32"}) {
    CHECK_THROWS_WITH(Schedule::parse(text), "word 1 of the schedule is not slices=N");
  }
  for (const std::string stage : {"a", "a=best:1x32", "a=main:1", "a=main:1x32@",
                                  "a=main:99999999999x32", "a=main:1x32,", "staggered"}) {
    CHECK_THROWS_WITH(Schedule::parse("slices=1 b=main:1x32 " + stage),
                      ContainsSubstring("word 3"));
  }
}

TEST_CASE("a schedule for another plan is refused, with the cause", "[schedule]") {
  const CatalogueEntry& entry = mlkem("pke-dec");
  const Plan plan(*entry.spec, entry.planner, 100);
  for (const auto& [text, cause] : {std::pair{"slices=2 decrypt=main:1x32", "2 slices, not 1"},
                                    {"slices=1", "0 stages, not 1"},
                                    {"slices=1 encrypt=main:1x32", "encrypt in place of decrypt"},
                                    {"slices=1 decrypt=warp:1x32", "no kernel warp"},
                                    {"slices=1 decrypt=main:0x32", "impossible grid"},
                                    {"slices=1 decrypt=main:1x48", "multiples of 32"},
                                    {"slices=1 decrypt=main:1x32@4", "branch"}}) {
    CHECK_THROWS_WITH(check_schedule(plan, Schedule::parse(text)), ContainsSubstring(cause));
  }
}

}  // namespace
}  // namespace pqbench
