// Kernels that misuse a warp's collectives. Each gives the right outputs if its lanes keep in step.
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "kernels/hw/wmma.hpp"
#include "runtime/launch.hpp"
#include "tests/runtime/toy_run.hpp"

namespace pqbench::PQ_TARGET {
namespace {

using Catch::Matchers::Matches;
using Catch::Matchers::StartsWith;

/// What a lane may call where it needs a barrier.
enum class Call : uint8_t { sync_warp, sync_block, shuffle, gather, vote, mma, wmma };

void call(Call what) {
  switch (what) {
    case Call::sync_warp:
      return hw::sync_warp();
    case Call::sync_block:
      return hw::sync_block();
    case Call::shuffle:
      return static_cast<void>(hw::shuffle_xor(0, 1));
    case Call::gather:
      return static_cast<void>(hw::gather<1>({0}, {0}));
    case Call::vote:
      return static_cast<void>(hw::any(true));
    case Call::mma:
      return static_cast<void>(hw::mma_s8_s8({}, {}));
    case Call::wmma:
      hw::wmma::Sums sums{};
      return hw::wmma::add_product(sums, {}, {});
  }
}

struct Args {
  Items input;
  Items scratch;
  Items output;
};

/// One warp, whose lanes each make one item's output.
template <class Work>
struct Warp {
  static constexpr KernelTraits traits{.default_block = warp_size, .shared_per_warp = 128};
  using Args = PQ_TARGET::Args;

  /// A kernel's arguments cannot hold a reference.
  static inline const Work* work = nullptr;

  static void run(const Args& args) {
    *hw::item<uint32_t>(args.output, hw::lane()) =
        (*work)(*hw::item<uint32_t>(args.input, hw::lane()), hw::item<uint32_t>(args.scratch, 0));
  }
};

template <class Work>
std::string outcome(uint32_t (*expected)(uint32_t), const Work& work) {
  Warp<Work>::work = &work;
  const auto planner = [](const Batch& batch) {
    return std::vector{hw::launch<Warp<Work>>("trade", warp_size,
                                              {batch["input"], batch.scratch(4), batch["output"]})};
  };
  return test::outcome(Plan(test::word_spec, planner, warp_size), expected);
}

uint32_t* slots() { return reinterpret_cast<uint32_t*>(hw::shared_memory()); }
uint32_t own(uint32_t input) { return input; }
uint32_t neighbours(uint32_t input) { return input ^ 1; }

/// Runs `check(between)` with each collective, of which only the barriers must give "right".
template <class Check>
void require_only_barriers_pass(Check check) {
  for (const Call barrier : {Call::sync_warp, Call::sync_block}) {
    CHECK(check(barrier) == "right");
  }
  for (const Call exchange : {Call::shuffle, Call::gather, Call::vote, Call::mma, Call::wmma}) {
    CAPTURE(exchange);
    CHECK_THAT(check(exchange), StartsWith("stage trade lacks a sync_warp"));
  }
}

TEST_CASE("only a barrier orders a write before another lane's read", "[collectives]") {
  const bool is_shared = GENERATE(true, false);
  require_only_barriers_pass([&](Call between) {
    return outcome(neighbours, [&](uint32_t input, uint32_t* scratch) {
      uint32_t* memory = is_shared ? slots() : scratch;
      memory[hw::lane()] = input;
      call(between);
      return memory[hw::lane() ^ 1];
    });
  });
}

TEST_CASE("only a barrier orders a read before another lane's write", "[collectives]") {
  require_only_barriers_pass([](Call between) {
    return outcome(neighbours, [&](uint32_t input, uint32_t* /*scratch*/) {
      slots()[hw::lane()] = input;
      hw::sync_warp();
      const uint32_t read = slots()[hw::lane() ^ 1];
      call(between);
      slots()[hw::lane()] = 99;
      return read;
    });
  });
}

TEST_CASE("a missing sync_warp is found whichever lane writes", "[collectives]") {
  const unsigned writer = GENERATE(0U, 31U);
  require_only_barriers_pass([&](Call between) {
    return outcome(own, [&](uint32_t input, uint32_t* /*scratch*/) {
      if (hw::lane() == writer) {
        *slots() = 0;
      }
      call(between);
      return input + *slots();
    });
  });
}

TEST_CASE("a stale value that only reaches a shuffle is found there", "[collectives]") {
  const std::string found = outcome(own, [](uint32_t input, uint32_t* /*scratch*/) {
    slots()[hw::lane()] = input;
    call(Call::vote);
    return hw::shuffle_xor(slots()[hw::lane() ^ 1], 1);
  });
  CHECK_THAT(found,
             Matches(R"(stage trade lacks a sync_warp.* shuffle \(collectives_test.cpp:.*)"));
}

TEST_CASE("a kernel that adds to memory is not changed by its replay", "[collectives]") {
  CHECK(outcome(own, [](uint32_t input, uint32_t* scratch) {
          scratch[hw::lane()] += hw::shuffle_xor(input, 1);
          return hw::shuffle_xor(scratch[hw::lane()], 1);
        }) == "right");
}

TEST_CASE("a warp may exchange more often than is recorded", "[collectives]") {
  const auto swap_often = [](uint32_t input, uint32_t* /*scratch*/) {
    for (unsigned i = 0; i < 5001; ++i) {
      input = hw::shuffle_xor(input, 1);
    }
    return input;
  };
  CHECK(outcome(neighbours, swap_often) == "right");
}

TEST_CASE("lanes that meet at different collectives are caught", "[collectives]") {
  const auto calls = {Call::sync_warp, Call::shuffle, Call::gather,
                      Call::vote,      Call::mma,     Call::wmma};
  for (const Call low : calls) {
    for (const Call high : calls) {
      CAPTURE(low, high);
      CHECK_THAT(outcome(own,
                         [&](uint32_t input, uint32_t* /*scratch*/) {
                           call(hw::lane() < 16 ? low : high);
                           return input;
                         }),
                 Matches(low == high ? "right"
                                     : "stage trade has threads meet at different collectives: "
                                       "thread 0 at .*:[0-9]+\\), and thread 16 at .*:[0-9]+\\)"));
    }
  }
}

TEST_CASE("two calls of sync_warp are one barrier, but two of sync_block are not",
          "[collectives]") {
  const auto with = [](Call first, auto second) {
    return outcome(own, [&](uint32_t input, uint32_t* /*scratch*/) {
      hw::lane() < 16 ? call(first) : second();
      return input;
    });
  };
  CHECK(with(Call::sync_warp, [] { hw::sync_warp(); }) == "right");
  CHECK_THAT(with(Call::sync_block, [] { hw::sync_block(); }),
             StartsWith("stage trade has threads meet at different barriers"));
  CHECK_THAT(with(Call::shuffle, [] { hw::sync_block(); }),
             StartsWith("stage trade waits at a barrier that some threads skip: a shuffle"));
}

/// Adds each input to its output, which starts as -1.
struct AddInPlace {
  static constexpr KernelTraits traits{};

  struct Args {
    size_t count;
    Items input;
    Items output;
  };

  static void run(const Args& args) {
    hw::for_each_in_step(args.count, [&](size_t index) {
      hw::sync_block();
      if (hw::lane() == 0 && !hw::is_spare(index, args.count)) {
        *hw::item<uint32_t>(args.output, index) += *hw::item<uint32_t>(args.input, index) + 1;
      }
    });
  }
};

TEST_CASE("of the warps that take an item in step, all but one are spare", "[collectives]") {
  const auto planner = [](const Batch& batch) {
    return std::vector{
        hw::launch_by_warp<AddInPlace>("add", {batch.count, batch["input"], batch["output"]})};
  };
  CHECK(test::outcome(Plan(test::word_spec, planner, GENERATE(1, 4, 9)), own) == "right");
}

}  // namespace
}  // namespace pqbench::PQ_TARGET
