// Runs a toy planner on the emulator. Its `input` and `output` have a word for each item, and item
// i's input is i.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <numeric>

#include "base/sizes.hpp"
#include "runtime/executor.hpp"
#include "runtime/rules.hpp"

namespace pqbench::test {

inline const Spec word_spec{
    .scheme = "toy", .op = "words", .inputs = {{"input", 4}}, .outputs = {{"output", 4}}};

/// In both of the emulator's orders. Gives what it throws, or whether each output is `expected`'s.
inline std::string outcome(const Plan& plan, uint32_t (*expected)(uint32_t input)) {
#ifndef PQ_HAS_EMULATOR
  SKIP("this build has no emulator");
#endif
  struct alignas(Plan::workspace_alignment) Line {
    std::array<std::byte, Plan::workspace_alignment> bytes;
  };
  const auto executor = make_host_executor(Backend::emulator);
  const Schedule schedule = choose_schedule(plan, *executor);
  executor->prepare(plan, schedule);
  std::vector<uint32_t> input(plan.batch());
  std::iota(input.begin(), input.end(), 0);
  for (int order = 0; order < 2; ++order) {
    std::vector<uint32_t> output(plan.batch(), UINT32_MAX);
    std::vector<Line> workspace(divide_up(plan.workspace_bytes(), sizeof(Line)));
    const auto start = [](auto& values) { return reinterpret_cast<std::byte*>(values.data()); };
    try {
      executor->enqueue(plan, schedule, std::array{Binding{start(input)}, Binding{start(output)}},
                        start(workspace), nullptr);
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    if (!std::ranges::equal(input, output, {}, expected)) {
      return "wrong";
    }
  }
  return "right";
}

}  // namespace pqbench::test
