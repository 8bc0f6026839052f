#include "tests/runtime/toy_kernels.hpp"

#include "base/spec.hpp"
#include "kernels/codec/strings.hpp"
#include "kernels/warp.hpp"
#include "runtime/launch.hpp"

namespace pqbench::PQ_TARGET {
namespace {

struct SumBytes {
  static constexpr KernelTraits traits{};

  struct Args {
    size_t count;
    Items messages;
    Items extents;
    Items output;
  };

  static PQ_DEVICE void run(const Args& args) {
    hw::for_each_by_warp(args.count, [&](size_t index) {
      const Extent extent = *hw::item<Extent>(args.extents, index);
      const uint8_t* message = hw::item<uint8_t>(args.messages, 0) + extent.offset;
      int32_t sum = 0;
      for (size_t i = hw::lane(); i < extent.bytes; i += warp_size) {
        sum += message[i];
      }
      *hw::item<int32_t>(args.output, index) = sum_lanes(sum).of_all;
    });
  }
};

struct CountSteps {
  static constexpr KernelTraits traits{};

  struct Args {
    size_t count;
    Items drawn;
    Items input;
    Items output;
  };

  static PQ_DEVICE void run(const Args& args) {
    uint32_t x = 0;
    for_each_until_done(
        args.count, hw::item<uint32_t>(args.drawn, 0), [&](size_t index, unsigned steps) {
          x = steps == 0 ? *hw::item<uint32_t>(args.input, index) : x % 2 == 0 ? x / 2 : 3 * x + 1;
          *hw::item<uint32_t>(args.output, index) = steps;
          return x == 1;
        });
  }
};

}  // namespace

std::vector<Stage> sum_bytes(const Batch& batch) {
  return {hw::launch_by_warp<SumBytes>(
      "sum", {batch.count, batch["message"], batch["message_extents"], batch["output"]})};
}

std::vector<Stage> count_steps(const Batch& batch) {
  const Items drawn{batch.allocate(1, sizeof(uint32_t))};
  Stage count = hw::launch_by_warp<CountSteps>(
      "count", {batch.count, drawn, batch["input"], batch["output"]});
  count.repeats = true;
  return {hw::launch_by_warp<CopyField>("clear", {1, {}, drawn, sizeof(uint32_t)}), count};
}

}  // namespace pqbench::PQ_TARGET
