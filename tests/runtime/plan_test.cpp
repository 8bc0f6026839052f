#include "runtime/plan.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

namespace pqbench {
namespace {

using Catch::Matchers::ContainsSubstring;
using Graph = std::vector<std::vector<size_t>>;

const Spec spec{.scheme = "toy",
                .op = "toy",
                .inputs = {{"key", 16, true}, {"in", 8}},
                .outputs = {{"out", 4}}};

struct Args {
  Items from;
  Items to;
};

template <class Arguments>
Stage stage_of(const Arguments& arguments, std::optional<Writes> writes = {}) {
  return {.name = "toy", .kernels = {{}}, .arguments = pack_arguments(arguments), .writes = writes};
}

Stage declared(Items from, Items to) { return stage_of(Args{from, to}, Writes{to}); }

Graph graph_of(const Planner& planner) {
  Graph graph;
  const Plan plan(spec, planner, 5);
  for (const PlannedStage& stage : plan.stages()) {
    graph.push_back(stage.after);
  }
  return graph;
}

template <class Arguments>
Arguments bound(const Plan& plan, size_t slice, std::span<const Binding> buffers,
                std::byte* workspace) {
  Plan::Arguments bytes;
  plan.bind(plan.slice(slice), plan.slice(slice).stages.front(), buffers, workspace, bytes);
  Arguments arguments;
  std::memcpy(&arguments, bytes.bytes.data(), sizeof arguments);
  return arguments;
}

TEST_CASE("a stage waits for the writer of what it reads, and for the users of what it writes",
          "[plan]") {
  CHECK(graph_of([](const Batch& batch) {
          const Items a = batch.scratch(1);
          const Items b = batch.scratch(1);
          return std::vector{declared(batch["in"], a), declared(batch["in"], b),
                             declared(a, batch["out"]), declared(b, a),
                             declared(batch["key"], batch["out"].from(2))};
        }) == Graph{{}, {}, {0}, {1, 2}, {2}});
}

TEST_CASE("a stage that declares nothing runs in list order", "[plan]") {
  CHECK(graph_of([](const Batch& batch) {
          const auto own = [&] { return declared(batch["in"], batch.scratch(1)); };
          return std::vector{own(), own(), stage_of(Args{}), stage_of(Args{}), own(), own()};
        }) == Graph{{}, {}, {0, 1}, {2}, {3}, {3}});
}

TEST_CASE("one plan binds to any buffers, and each slice to its own items", "[plan]") {
  struct All {
    size_t count;
    Items key;
    Items in;
    const std::byte* before_out;
    Items scratch;
    Items absent;
  };
  const Plan plan(spec,
                  [](const Batch& batch) {
                    return std::vector{stage_of(All{batch.count,
                                                    batch["key"],
                                                    batch["in"].from(3),
                                                    batch["out"].base - 1,
                                                    batch.scratch(10),
                                                    {}})};
                  },
                  150, {.slices = 5});
  REQUIRE(plan.slice_count() == 5);
  std::vector<std::byte> memory(1 << 16);
  for (std::byte* start : {memory.data(), memory.data() + 4096}) {
    const std::array buffers{Binding{start}, Binding{start + 256}, Binding{start + 2048}};
    std::byte* workspace = start + 8192;
    const All second = bound<All>(plan, 1, buffers, workspace);
    CHECK(second.count == 32);
    CHECK(second.key.base == start);
    CHECK(second.in.base == start + 256 + 32 * 8 + 3);
    CHECK(second.before_out == start + 2048 + 32 * 4 - 1);
    CHECK(second.scratch.base == workspace + 512);
    CHECK(second.absent.base == nullptr);
    const All last = bound<All>(plan, 4, buffers, workspace);
    CHECK(last.count == 22);
    CHECK(last.scratch.base == workspace);
  }
  CHECK(plan.workspace_bytes() == 3 * 512 + 320);
}

TEST_CASE("a number is left alone, even where it looks like a placeholder", "[plan]") {
  const auto constant = reinterpret_cast<uint64_t>(placeholder::of(1, 0));
  const Plan plan(
      spec,
      [&](const Batch& batch) {
        // As a one-byte member would be, before padding that a pointer has left behind.
        const uint64_t stale = (reinterpret_cast<uint64_t>(batch["in"].base) & ~uint64_t{0xFF}) | 7;
        return std::vector{stage_of(std::array{constant, stale})};
      },
      1);
  CHECK(plan.stages().front().pointers.empty());
}

TEST_CASE("guards lie on both sides of every piece of scratch memory", "[plan]") {
  const Plan plan(spec,
                  [](const Batch& batch) {
                    return std::vector{declared(batch.scratch(3), batch.scratch(100))};
                  },
                  70, {.slices = 2, .guard_bytes = 1000});
  REQUIRE(plan.scratch().size() == 4);
  size_t used = 0;
  for (const auto [offset, bytes] : plan.scratch()) {
    CHECK(offset >= used + 1000);
    CHECK(offset % 256 == 0);
    used = offset + bytes + 1000;
  }
  CHECK(plan.workspace_bytes() == used);
}

TEST_CASE("a planner that breaks the rules is named", "[plan]") {
  const auto plan = [](const Planner& planner) { return Plan(spec, planner, 40, {.slices = 2}); };
  CHECK_THROWS_WITH(
      plan([](const Batch& batch) { return std::vector{declared(batch["out"], batch["in"])}; }),
      ContainsSubstring("write to an input"));
  CHECK_THROWS_WITH(
      plan([](const Batch& batch) { return std::vector{declared(batch["typo"], {})}; }),
      "toy toy has no buffer typo");
  CHECK_THROWS_WITH(
      plan([](const Batch& batch) { return std::vector(batch.count, declared({}, {})); }),
      ContainsSubstring("shorter slice other stages"));
  CHECK_THROWS_WITH(plan([](const Batch& batch) {
                      return std::vector(reinterpret_cast<uint64_t>(batch["in"].base) % 2,
                                         declared({}, {}));
                    }),
                    ContainsSubstring("addresses"));
}

}  // namespace
}  // namespace pqbench
