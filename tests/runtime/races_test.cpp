// Stages and slices that would race on a GPU, and that are right in the order of their list.
#include <catch2/generators/catch_generators.hpp>

#include "runtime/host/step_graph.hpp"
#include "runtime/launch.hpp"
#include "tests/runtime/toy_run.hpp"

namespace pqbench::PQ_TARGET {
namespace {

/// Memory that no plan knows of, and so all slices share.
std::array<uint32_t, warp_size> hidden;

/// An absent buffer stands for `hidden`.
struct Increment {
  static constexpr KernelTraits traits{};

  struct Args {
    size_t count;
    Items from;
    Items to;
    bool declares = true;
  };

  static Writes writes(const Args& args) { return {args.declares ? args.to : Items{}}; }

  static void run(const Args& args) {
    const auto word = [](Items items, size_t index) {
      return items.base != nullptr ? hw::item<uint32_t>(items, index) : &hidden.at(index);
    };
    for (size_t index = hw::grid_thread(); index < args.count; index += hw::grid_threads()) {
      *word(args.to, index) = *word(args.from, index) + 1;
    }
  }
};

Stage increment(const char* name, const Increment::Args& args) {
  return hw::launch<Increment>(name, args.count, args);
}

uint32_t plus_two(uint32_t input) { return input + 2; }

Planner through_scratch(bool first_declares = true, bool second_declares = true) {
  return [=](const Batch& batch) {
    const Items between = batch.scratch(4);
    return std::vector{
        increment("first", {batch.count, batch["input"], between, first_declares}),
        increment("second", {batch.count, between, batch["output"], second_declares})};
  };
}

Plan plan_of(const Planner& planner, size_t slices) {
  return {test::word_spec, planner, slices * warp_size, {slices}};
}

TEST_CASE("a write that a stage does not declare is named, even in one stream", "[races]") {
  const size_t slices = GENERATE(1, 6);
  CHECK(test::outcome(plan_of(through_scratch(), slices), plus_two) == "right");
  CHECK(test::outcome(plan_of(through_scratch(false), slices), plus_two) ==
        "stage first writes to scratch buffer 1, which its `writes` does not name");
  CHECK(test::outcome(plan_of(through_scratch(true, false), slices), plus_two) ==
        "stage second writes to output, which its `writes` does not name");
}

TEST_CASE("slices that share memory behind the plan's back give wrong outputs", "[races]") {
  const auto planner = [](const Batch& batch) {
    std::vector stages{increment("first", {batch.count, batch["input"], {}}),
                       increment("second", {batch.count, {}, batch["output"]})};
    stages[0].writes.reset();  // So that the two keep their order.
    return stages;
  };
  CHECK(test::outcome(plan_of(planner, 1), plus_two) == "right");
  CHECK(test::outcome(plan_of(planner, 2), plus_two) == "wrong");
}

TEST_CASE("stages that share memory behind the plan's back give wrong outputs", "[races]") {
  const auto planner = [](const Batch& batch) {
    const Items between = batch.scratch(4);
    return std::vector{increment("first", {batch.count, batch["input"], {}}),
                       increment("second", {batch.count, {}, batch["output"]}),
                       increment("spoil", {batch.count, between, {}})};
  };
  CHECK(test::outcome(plan_of(planner, 1), plus_two) == "wrong");
}

enum class Slip : uint8_t { none, three_streams, no_marks, no_fork, no_join, no_waits };

/// Makes a slip in the assignment that both executors follow.
class SlippingStreams final : public StepGraph {
 public:
  explicit SlippingStreams(Slip slip) : slip_(slip) {}

  void queue(size_t stream, Step step) override {
    const bool slips = slip_ == Slip::three_streams && stream != callers_stream;
    if (slip_ == Slip::no_waits && step.start == Start::early) {
      step.start = Start::beside;
    }
    StepGraph::queue(slips ? step.slice % 3 : stream, step);
  }

  void wait_for_stream(size_t stream, size_t other) override {
    if (slip_ != (stream == callers_stream ? Slip::no_join : Slip::no_fork)) {
      StepGraph::wait_for_stream(stream, other);
    }
  }

  void wait_for_mark(size_t stream, size_t mark) override {
    if (slip_ != Slip::no_marks) {
      StepGraph::wait_for_mark(stream, mark);
    }
  }

 private:
  Slip slip_;
};

std::string race(size_t slices, Slip slip) {
  const Plan plan = plan_of(through_scratch(), slices);
  const Schedule schedule{
      .slices = slices,
      .stages = {{.stage = "first"}, {.stage = "second", .branch = slices == 1 ? 1U : 0U}}};
  SlippingStreams streams(slip);
  assign_streams(plan, schedule, /*is_serial=*/false, streams);
  return streams.find_race(plan).value_or("none");
}

TEST_CASE("streams that let a slice reuse scratch memory early are caught", "[races]") {
  CHECK(race(9, Slip::none) == "none");
  CHECK(race(4, Slip::three_streams) == "none");
  CHECK(race(5, Slip::three_streams) ==
        "stage first of slice 4 does not wait for stage first of slice 0, and both use scratch "
        "buffer 1");
  CHECK(race(5, Slip::no_join) == "the caller's stream does not wait for the copy in of slice 0");
}

TEST_CASE("in a chain, a stage runs beside the last only if it needs no running one", "[races]") {
  const auto planner = [](const Batch& batch) {
    const std::array between{batch.scratch(4), batch.scratch(4), batch.scratch(4)};
    return std::vector{increment("first", {batch.count, batch["input"], between[0]}),
                       increment("aside", {batch.count, batch["input"], between[1]}),
                       increment("second", {batch.count, between[0], batch["output"]}),
                       increment("late", {batch.count, between[1], between[2]})};
  };
  const Plan plan = plan_of(planner, 1);
  CHECK(std::array{start_in_chain(plan, 0), start_in_chain(plan, 1), start_in_chain(plan, 2),
                   start_in_chain(plan, 3)} ==
        std::array{Start::after, Start::beside, Start::early, Start::beside});
  const auto race_with = [&](Slip slip) {
    SlippingStreams streams(slip);
    assign_streams(plan, {.is_chained = true, .stages = std::vector<StageSchedule>(4)},
                   /*is_serial=*/false, streams);
    return streams.find_race(plan).value_or("none");
  };
  CHECK(race_with(Slip::none) == "none");
  CHECK(race_with(Slip::no_waits) ==
        "stage second does not wait for stage first, and both use scratch buffer 1");
}

TEST_CASE("streams that leave a read unordered with its write are caught", "[races]") {
  CHECK(race(1, Slip::none) == "none");
  CHECK(race(1, Slip::no_marks) ==
        "stage second does not wait for stage first, and both use scratch buffer 1");
  CHECK(race(1, Slip::no_fork) == "stage first does not wait for the copy in, and both use input");
}

}  // namespace
}  // namespace pqbench::PQ_TARGET
