#include "harness/measure/limits/peak_kernels.hpp"

#include <bit>

#include "base/errors.hpp"
#include "kernels/hash/keccak_sliced.hpp"
#include "kernels/hw/wgmma.hpp"
#include "runtime/cuda/handles.hpp"
#include "runtime/launch.hpp"

namespace pqbench::gpu {
namespace {

struct BusyArgs {
  unsigned steps;
  uint32_t* sink;
};

struct Permutations {
  static constexpr KernelTraits traits{.default_block = 128, .max_block = 128};
  static constexpr double work_in_step = 1;
  using Args = BusyArgs;

  static PQ_DEVICE void run(const Args& args) {
    keccak::State state{};
    state[0].word[0] = hw::thread_index();
    PQ_UNROLL_BY(1)
    for (unsigned step = 0; step < args.steps; ++step) {
      keccak::permute(state);
    }
    args.sink[hw::grid_thread()] = state[0].word[0];
  }
};

struct SlicedPermutations {
  static constexpr KernelTraits traits{.default_block = 128, .max_block = 384};
  static constexpr double work_in_step = double{sliced_sponges} / warp_size;
  using Args = BusyArgs;

  static PQ_DEVICE void run(const Args& args) {
    keccak::SlicedState<> state;
    state.word[0].word[0] = hw::thread_index();
    PQ_UNROLL_BY(1)
    for (unsigned step = 0; step < args.steps; ++step) {
      state.permute();
    }
    args.sink[hw::grid_thread()] = state.word[0].word[0];
  }
};

/// Independent chains of one instruction, enough to hide its latency.
template <Unit unit>
struct Products {
  static constexpr KernelTraits traits{.default_block = 128};
  static constexpr unsigned chains = 8;
  static constexpr unsigned links = 16;
  /// A thread's share of what one instruction does.
  static constexpr double work_in_step = chains * links *
                                         (unit == Unit::int8_tensor   ? 128
                                          : unit == Unit::fp16_tensor ? 64
                                          : unit == Unit::dp2a        ? 2
                                                                      : 1);
  using Args = BusyArgs;

  static PQ_DEVICE void extend(hw::IntSums& chain, uint32_t x) {
    if constexpr (unit == Unit::int32) {
      chain[0] = static_cast<int32_t>(x * chain[0] + chain[1]);
    } else if constexpr (unit == Unit::dp2a) {
      chain[0] = hw::dp2a<0>(x, chain[1], chain[0]);
    } else if constexpr (unit == Unit::int8_tensor) {
      chain = hw::mma_s8_s8_k32({x, x, x, x}, {x, x}, chain);
    } else {
      chain = std::bit_cast<hw::IntSums>(
          hw::mma_f16({x, x, x, x}, {x, x}, std::bit_cast<hw::FloatSums>(chain)));
    }
  }

  static PQ_DEVICE void run(const Args& args) {
    const auto x = static_cast<int32_t>(hw::thread_index());
    std::array<hw::IntSums, chains> sums;
    PQ_UNROLL
    for (int32_t i = 0; i < int32_t{chains}; ++i) {
      sums[i] = {x + i, x - i, x, i};
    }
    PQ_UNROLL_BY(1)
    for (unsigned step = 0; step < args.steps; ++step) {
      PQ_UNROLL
      for (unsigned i = 0; i < chains * links; ++i) {
        extend(sums[i % chains], x);
      }
    }
    uint32_t folded = 0;
    PQ_UNROLL
    for (const hw::IntSums& chain : sums) {
      folded ^= chain[0];
    }
    args.sink[hw::grid_thread()] = folded;
  }
};

/// Tiles of 64 columns, the widest that `add_product` takes.
template <class Sums>
struct GroupProducts {
  static constexpr unsigned tiles = 8;
  static constexpr unsigned chains = 2;
  static constexpr unsigned links = 8;
  using Cores = std::array<hw::wgmma::Core, 2 * tiles>;
  static constexpr KernelTraits traits{.max_block = 384,
                                       .block_multiple = hw::wgmma::group_threads,
                                       .shared_per_block = sizeof(Cores)};
  static constexpr double work_in_step =
      chains * links * tiles * (std::is_same_v<Sums, hw::IntSums> ? 128 : 64);
  using Args = BusyArgs;

  static PQ_DEVICE void run(const Args& args) {
    const uint32_t x = hw::thread_index();
    auto& cores = hw::block_shared<Cores>(0);
    cores[x / 8 % cores.size()][x % 8] = {x, x, x, x};
    hw::wgmma::publish_cores();
    hw::sync_block();
    std::array<hw::wgmma::Strip<Sums, tiles>, chains> sums{};
    hw::Fragment<4> left{x, x, x, x};
    PQ_UNROLL_BY(1)
    for (unsigned step = 0; step < args.steps; ++step) {
      hw::wgmma::together(sums, left, [&] {
        PQ_UNROLL
        for (unsigned i = 0; i < chains * links; ++i) {
          hw::wgmma::add_product<tiles>(sums[i % chains], left, cores.data());
        }
      });
    }
    args.sink[hw::grid_thread()] = static_cast<uint32_t>(sums[0][0][0] + sums[1][0][0]);
  }
};

/// Its value comes with the code that the driver loads, which may be portable PTX.
__device__ bool loaded_code_has_wgmma = hw::wgmma::is_native;

struct CopyWords {
  static constexpr KernelTraits traits{.default_block = 256};

  struct Args {
    size_t count;
    const hw::Words<4>* from;
    hw::Words<4>* to;
  };

  static PQ_DEVICE void run(const Args& args) {
    for (size_t i = hw::grid_thread(); i < args.count; i += hw::grid_threads()) {
      args.to[i] = hw::load(args.from + i);
    }
  }
};

/// The steps make each take some milliseconds.
template <class K, unsigned steps>
Load load_of() {
  return {[](size_t threads, Items sink) {
            return hw::launch<K>("peak", threads, {steps, reinterpret_cast<uint32_t*>(sink.base)});
          },
          K::work_in_step * steps};
}

}  // namespace
}  // namespace pqbench::gpu

namespace pqbench {

std::vector<Load> busy_loads(Unit unit) {
  switch (unit) {
    case Unit::alu:
      return {gpu::load_of<gpu::Permutations, 16>(), gpu::load_of<gpu::SlicedPermutations, 16>()};
    case Unit::int32:
      return {gpu::load_of<gpu::Products<Unit::int32>, 384>()};
    case Unit::dp2a:
      return {gpu::load_of<gpu::Products<Unit::dp2a>, 384>()};
    case Unit::int8_tensor:
      return {gpu::load_of<gpu::Products<Unit::int8_tensor>, 96>()};
    default:
      return {gpu::load_of<gpu::Products<Unit::fp16_tensor>, 96>()};
  }
}

std::vector<Load> wgmma_loads(Unit unit) {
  bool has_wgmma = false;
  cuda::check(cudaMemcpyFromSymbol(&has_wgmma, gpu::loaded_code_has_wgmma, sizeof has_wgmma));
  if (!has_wgmma) {
    throw Unsupported("only code for sm_90a has wgmma");
  }
  return {unit == Unit::int8_tensor ? gpu::load_of<gpu::GroupProducts<gpu::hw::IntSums>, 128>()
                                    : gpu::load_of<gpu::GroupProducts<gpu::hw::FloatSums>, 128>()};
}

Stage copy_stage(size_t count, Items from, Items to) {
  using Quad = gpu::hw::Words<4>;
  return gpu::hw::launch<gpu::CopyWords>(
      "peak", count,
      {count, reinterpret_cast<const Quad*>(from.base), reinterpret_cast<Quad*>(to.base)});
}

}  // namespace pqbench
