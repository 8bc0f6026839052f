// Kernels as the manual of version 0.1 has them written. The first is the one that it prints, with
// its body filled in. Do not bring this file up to date.
#include "kernels/hw/hw.hpp"
#include "schemes/registry.hpp"

namespace pqbench::PQ_TARGET {
namespace {

/// Say where the method comes from, and who holds what: lane, warp, block.
struct MyNtt {
  static constexpr KernelTraits traits{.default_block = 256};

  struct Args {
    size_t count;
    Items input;
    Items output;
  };

  static PQ_DEVICE void run(const Args& args) {
    hw::for_each_by_warp(args.count, [&](size_t index) {
      const auto* input = hw::item<uint16_t>(args.input, index);
      auto* output = hw::item<uint16_t>(args.output, index);
      for (unsigned i = hw::lane(); i < 256; i += warp_size) {
        uint32_t root = 17;
        for (unsigned bit = 0, square = 17 * 17; bit < 7; ++bit, square = square * square % 3329) {
          root = (i >> (7 - bit) & 1) != 0 ? root * square % 3329 : root;
        }
        uint32_t sum = 0;
        for (unsigned j = 128; j-- > 0;) {
          sum = (sum * root + input[2 * j + i % 2]) % 3329;
        }
        output[i] = sum;
      }
    });
  }
};

const Registration registration(Registration::Of::implementations, [](Registry& registry) {
  registry.add(hw::backend, "kyber-1024", "ntt", {.method = "mine", .precision = "int16"},
               [](const Batch& batch) {
                 return std::vector{method_stage(hw::launch_by_warp<MyNtt>(
                     "transform", {batch.count, batch["input"], batch["output"]}))};
               });
});

struct Add {
  static constexpr KernelTraits traits{};

  struct Args {
    size_t count;
    Items first;
    Items second;
    uint64_t times_second;
    uint64_t constant;
    Items output;
  };

  static PQ_DEVICE void run(const Args& args) {
    hw::for_each_by_warp(args.count, [&](size_t index) {
      if (hw::lane() < args.output.stride / 8) {
        hw::item<uint64_t>(args.output, index)[hw::lane()] =
            *hw::item<uint64_t>(args.first, index) +
            args.times_second * *hw::item<uint64_t>(args.second, index) + args.constant;
      }
    });
  }
};

/// x + 1 as (2x + 3) - (x + 2).
const Registration with_branches(Registration::Of::implementations, [](Registry& registry) {
  registry.add(
      hw::backend, "toy", "increment", {.method = "with-branches"}, [](const Batch& batch) {
        const Items x = batch[field::input];
        const Items left = batch.scratch(8);
        const Items right = batch.scratch(8);
        return std::vector<Launch>{
            on_branch(1, hw::launch_by_warp<Add>("left side", {batch.count, x, x, 1, 3, left})),
            hw::launch_by_warp<Add>("right", {batch.count, x, x, 0, 2, right}),
            joining(method_stage(hw::launch_by_warp<Add>(
                "join", {batch.count, left, right, ~uint64_t{0}, 0, batch["output"]})))};
      });
});

}  // namespace
}  // namespace pqbench::PQ_TARGET
