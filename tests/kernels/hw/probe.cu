#include <bit>

#include "kernels/hw/float_pipe.hpp"
#include "kernels/hw/halves.hpp"
#include "kernels/hw/wgmma.hpp"
#include "kernels/hw/wmma.hpp"
#include "runtime/launch.hpp"
#include "tests/kernels/hw/probe.hpp"

namespace pqbench::PQ_TARGET {
namespace {

struct Probe {
  struct alignas(32) Shared {
    std::array<int32_t, 256> sums;
  };
  static constexpr KernelTraits traits{.max_block = 128, .shared_per_warp = sizeof(Shared)};
  using Args = ProbeArgs;
  using Result = hw::Fragment<ProbeArgs::output_words>;

  /// nvcc 13.0 leaves the rest of a partly initialised array undefined, so all four are named.
  static PQ_DEVICE Result padded(uint32_t a, uint32_t b = 0, uint32_t c = 0) {
    return {a, b, c, 0};
  }

  static PQ_DEVICE Result words(hw::IntSums sums) {
    return {static_cast<uint32_t>(sums[0]), static_cast<uint32_t>(sums[1]),
            static_cast<uint32_t>(sums[2]), static_cast<uint32_t>(sums[3])};
  }

  static PQ_DEVICE float real(uint32_t word) {
    return static_cast<float>(static_cast<int16_t>(word)) / 16;
  }

  /// Integers of at most 2^10, so that 16 products reach the edge of what FP32 holds exactly.
  static PQ_DEVICE uint32_t halves(uint32_t word) {
    return hw::pack_halves(static_cast<float>(word & 0x3FF),
                           static_cast<float>(static_cast<int>(word >> 22) - 64));
  }

  /// Its operands are the first 512 bytes of the warp's input.
  static PQ_DEVICE Result through_wmma(const uint32_t* x) {
    const auto* bytes = reinterpret_cast<const int8_t*>(x - hw::lane() * ProbeArgs::input_words);
    hw::wmma::Sums sums = hw::wmma::zero();
    hw::wmma::add_product(sums, hw::wmma::load<hw::wmma::Left>(bytes),
                          hw::wmma::load<hw::wmma::Right>(bytes + 256));
    hw::wmma::scale(sums, 3);
    auto& stored = hw::warp_shared<Shared>().sums;
    hw::wmma::store(stored.data(), 16, sums);
    hw::sync_warp();
    const int32_t* s = &stored[8 * hw::lane()];
    return words({s[0] - s[1], s[2] - s[3], s[4] - s[5], s[6] - s[7]});
  }

  /// Each lane names another's row.
  static PQ_DEVICE Result through_columns(const uint32_t* x) {
    auto* rows = reinterpret_cast<hw::Words<4>*>(&hw::warp_shared<Shared>());
    rows[hw::lane()] = {x[0], x[1], x[2], x[3]};
    hw::sync_warp();
    return hw::load_columns(&rows[x[4] % warp_size]);
  }

  /// Each thread gives a row of a core. The two halves along k overlap, as for a cyclic matrix.
  template <class Sums, unsigned tiles>
  static PQ_DEVICE Result through_wgmma(hw::Fragment<4> left, hw::Words<4> row) {
    auto* cores = reinterpret_cast<hw::wgmma::Core*>(hw::shared_memory());
    cores[hw::thread_index() / 8][hw::thread_index() % 8] = row;
    hw::wgmma::publish_cores();
    hw::sync_block();
    hw::wgmma::Strip<Sums, tiles> sums;
    sums.fill({1, 2, 3, 4});
    hw::wgmma::together(sums, left, [&] { hw::wgmma::add_product<3>(sums, left, cores + 1); });
    Result folded{0, 0, 0, 0};
    PQ_UNROLL
    for (unsigned i = 0; i < 4 * tiles; ++i) {
      folded[i % 4] = 31 * folded[i % 4] + static_cast<int32_t>(sums[i / 4][i % 4]);
    }
    return folded;
  }

  static PQ_DEVICE Result apply(unsigned primitive, const uint32_t* x) {
    const hw::IntSums sums{static_cast<int16_t>(x[6]), static_cast<int16_t>(x[7]),
                           static_cast<int16_t>(x[8]), static_cast<int16_t>(x[9])};
    switch (primitive) {
      case 0:
        return padded(hw::xor3(x[0], x[1], x[2]));
      case 1:
        return padded(hw::funnel_right(x[0], x[1], x[2]));
      case 2:
        return padded(hw::pick_bytes(x[0], x[1], x[2] & 0x7777));
      case 3:
        return padded(hw::multiply_high(x[0], x[1]),
                      static_cast<uint32_t>(hw::multiply_high_signed(x[0], x[1])));
      case 4:
        return padded(hw::shuffle_xor(x[0], 1), hw::shuffle_xor(x[1], 6),
                      hw::shuffle_xor(x[2], 16));
      case 5:
        return padded(hw::any(x[0] % 48 == 0) ? 1U : 0U);
      case 6:
        return words(hw::mma_s8_s8({x[0], x[1]}, {x[2]}, sums));
      case 7:
        return words(hw::mma_s8_u8({x[0], x[1], x[2], x[3]}, {x[4], x[5]}, sums));
      case 8:
        return words(hw::mma_u8_s8({x[0], x[1], x[2], x[3]}, {x[4], x[5]}, sums));
      case 9:
        return words(hw::mma_s8_s8_k32({x[0], x[1], x[2], x[3]}, {x[4], x[5]}, sums));
      case 10:
        return padded(
            std::bit_cast<uint32_t>(hw::multiply_add(real(x[0]), real(x[1]), real(x[2]))));
      case 11:
        return padded(hw::pack_halves(real(x[0]), real(x[1])));
      case 12:
        return std::bit_cast<Result>(
            hw::mma_f16({halves(x[0]), halves(x[1]), halves(x[2]), halves(x[3])},
                        {halves(x[4]), halves(x[5])}, {1, 2, 3, 4}));
      case 13:
        return through_wmma(x);
      case 15:
        return hw::gather<4>({x[0], x[1], x[0], x[1]},
                             {x[2] % 32, x[2] % 32, x[3] % 32, x[3] % 32});
      case 16:
        return padded(hw::scale_and_add(x[0] >> 8, 1.0F / 4096),
                      hw::scale_and_add(x[1] >> 21, -4096, x[2] >> 8 | 1U << 23),
                      hw::scale_and_add(x[3] >> 20, 1 / 3328.5F, x[4] >> 9));
      case 17:
        return padded(hw::pick_bits(x[0], x[1], x[2]));
      case 18:
        return through_columns(x);
      case 19:
        return padded(hw::from_own_half(x[0], 0), hw::from_own_half(x[1], 11));
      case 20:
        return padded(hw::halves_of_bytes(x[0])[0], hw::halves_of_bytes(x[0])[1]);
      case 21:
        return through_wgmma<hw::IntSums, 8>({x[0], x[1], x[2], x[3]}, {x[4], x[5], x[6], x[7]});
      case 22:
        return through_wgmma<hw::FloatSums, 4>(
            {halves(x[0]), halves(x[1]), halves(x[2]), halves(x[3])},
            {halves(x[4]), halves(x[5]), halves(x[6]), halves(x[7])});
      default:
        return padded(hw::dp2a<0>(x[0], x[1], sums[0]), hw::dp2a<1>(x[0], x[1], sums[1]),
                      hw::dp4a(x[0], x[1], x[2]));
    }
  }

  static PQ_DEVICE void run(const Args& args) {
    *hw::item<Result>(args.output, hw::grid_thread()) =
        apply(args.primitive, hw::item<uint32_t>(args.input, hw::grid_thread()));
  }
};

}  // namespace

Stage probe_stage(const ProbeArgs& args) { return hw::launch<Probe>("probe", 0, args); }

}  // namespace pqbench::PQ_TARGET
