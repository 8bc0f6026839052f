#include "kernels/hw/hw.hpp"
#include "tests/kernels/probe.hpp"

namespace pqbench::PQ_TARGET {
namespace {

struct Probe {
  static constexpr KernelTraits traits{.min_architecture = 80};
  using Args = ProbeArgs;
  using Result = hw::Fragment<ProbeArgs::output_words>;

  static PQ_DEVICE Result words(hw::IntSums sums) {
    return {static_cast<uint32_t>(sums[0]), static_cast<uint32_t>(sums[1]),
            static_cast<uint32_t>(sums[2]), static_cast<uint32_t>(sums[3])};
  }

  static PQ_DEVICE Result apply(unsigned primitive, const uint32_t* x) {
    const hw::IntSums sums{static_cast<int16_t>(x[6]), static_cast<int16_t>(x[7]),
                           static_cast<int16_t>(x[8]), static_cast<int16_t>(x[9])};
    switch (primitive) {
      case 0:
        return {hw::xor3(x[0], x[1], x[2])};
      case 1:
        return {hw::funnel_right(x[0], x[1], x[2])};
      case 2:
        return {hw::pick_bytes(x[0], x[1], x[2] & 0x7777)};
      case 3:
        return {hw::multiply_high(x[0], x[1])};
      case 4:
        return {hw::shuffle_xor(x[0], 1), hw::shuffle_xor(x[1], 6), hw::shuffle_xor(x[2], 16)};
      case 5:
        return {hw::any(x[0] % 48 == 0) ? 1U : 0U};
      case 6:
        return words(hw::mma_s8_s8({x[0], x[1]}, {x[2]}, sums));
      case 7:
        return words(hw::mma_s8_u8({x[0], x[1], x[2], x[3]}, {x[4], x[5]}, sums));
      default:
        return words(hw::mma_u8_s8({x[0], x[1], x[2], x[3]}, {x[4], x[5]}, sums));
    }
  }

  static PQ_DEVICE void run(const Args& args) {
    *hw::item<Result>(args.output, hw::grid_thread()) =
        apply(args.primitive, hw::item<uint32_t>(args.input, hw::grid_thread()));
  }
};

}  // namespace

Launch probe_launch(const ProbeArgs& args) { return hw::launch<Probe>("probe", 0, args); }

}  // namespace pqbench::PQ_TARGET
