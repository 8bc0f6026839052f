// All that a kernel may ask of the hardware. A kernel is a type with `traits`, `Args` and a static
// `run(const Args&)`; runtime/launch.hpp makes a stage of it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "kernels/hw/kernel.hpp"
#include "kernels/hw/secrets.hpp"
#include "kernels/hw/target.hpp"
#include "kernels/hw/work.hpp"

namespace pqbench::PQ_TARGET::hw {

/// One lane's registers of an `mma.sync` operand or result, in the PTX manual's order.
template <size_t count>
using Fragment = std::array<uint32_t, count>;
using IntSums = std::array<int32_t, 4>;
using FloatSums = std::array<float, 4>;

/// Consecutive words that move in one access.
template <size_t count>
struct alignas(4 * count) Words {
  std::array<uint32_t, count> word;
};

}  // namespace pqbench::PQ_TARGET::hw

#ifdef __CUDACC__
#include "kernels/hw/cuda/mma.hpp"
#include "kernels/hw/cuda/primitives.hpp"
#else
#include "kernels/hw/emulated/primitives.hpp"
#endif

namespace pqbench::PQ_TARGET::hw {

PQ_DEVICE unsigned lane() { return thread_index() % warp_size; }
PQ_DEVICE unsigned warp_index() { return thread_index() / warp_size; }
PQ_DEVICE unsigned block_warps() { return block_threads() / warp_size; }
PQ_DEVICE size_t grid_thread() { return size_t{block_index()} * block_threads() + thread_index(); }
PQ_DEVICE size_t grid_warp() {
  return size_t{block_index()} * block_warps() + uniform(warp_index());
}
PQ_DEVICE size_t grid_threads() { return size_t{grid_blocks()} * block_threads(); }

template <class T>
PQ_DEVICE T* item(Items items, size_t index) {
  return reinterpret_cast<T*>(items.base + index * items.stride);
}

/// This warp's T in shared memory. The block's Ts follow `before` bytes for each warp.
template <class T>
PQ_DEVICE T& warp_shared(size_t before = 0) {
  return reinterpret_cast<T*>(shared_memory() + before * block_warps())[warp_index()];
}

/// The block's one T in shared memory, which follows `before` bytes for each warp.
template <class T>
PQ_DEVICE T& block_shared(size_t before) {
  return *reinterpret_cast<T*>(shared_memory() + before * block_warps());
}

/// Words `words * index` and on.
template <size_t words, size_t all>
PQ_DEVICE Fragment<words> part(const Fragment<all>& whole, unsigned index) {
  Fragment<words> taken;
  PQ_UNROLL
  for (unsigned i = 0; i < words; ++i) {
    taken[i] = whole[words * index + i];
  }
  return taken;
}

/// A constant with a part for each lane, stored so that a warp reads it in whole cache lines.
template <size_t words>
class PerLane {
 public:
  constexpr void set(unsigned lane, unsigned index, uint32_t value) {
    quads_[index / 4][lane].word[index % 4] = value;
  }

  constexpr void set(unsigned lane, const Fragment<words>& share) {
    for (unsigned i = 0; i < words; ++i) {
      set(lane, i, share[i]);
    }
  }

  [[nodiscard]] PQ_DEVICE Fragment<words> mine() const {
    Fragment<words> share;
    PQ_UNROLL
    for (unsigned first = 0; first < words; first += 4) {
      const Words<4> quad = load_here(&quads_[first / 4][lane()]);
      PQ_UNROLL
      for (unsigned i = 0; i < 4 && first + i < words; ++i) {
        share[first + i] = quad.word[i];
      }
    }
    return share;
  }

 private:
  std::array<std::array<Words<4>, warp_size>, (words + 3) / 4> quads_{};
};

/// An item's words, the first `bytes` of which the warp starts moving into L2. A shared item is
/// there already, and asking for it from every warp would queue at its few cache lines.
template <size_t bytes>
PQ_DEVICE const uint32_t* prefetched_item(Items items, size_t index) {
  constexpr size_t line_bytes = 128;
  // The compiler cannot take this sum apart, as it would to make each load's address afresh.
  // These items are kilobytes, so no memory holds 2^32 of them.
  const auto* words = reinterpret_cast<const uint32_t*>(
      advance(items.base, static_cast<uint32_t>(items.stride), static_cast<uint32_t>(index)));
  PQ_UNROLL
  for (size_t first = 0; first < bytes; first += warp_size * line_bytes) {
    const size_t offset = first + lane() * line_bytes;
    if (offset < bytes && items.stride != 0) {
      prefetch(words + offset / 4);
    }
  }
  return words;
}

/// Calls `work(i)` for every i < count, a warp to each.
template <class Work>
PQ_DEVICE void for_each_by_warp(size_t count, Work work) {
  for (size_t index = grid_warp(); index < count; index += grid_threads() / warp_size) {
    work(index);
  }
}

/// The same, but all warps of a block make as many calls, so that `work` may use block barriers.
/// Spare warps repeat the last i, and store the same. A `work` that reads what it stores must leave
/// that to the item's own warp, as `is_spare` tells.
template <class Work>
PQ_DEVICE void for_each_in_step(size_t count, Work work) {
  const unsigned warp = uniform(warp_index());
  const size_t step = size_t{grid_blocks()} * block_warps();
  for (size_t first = size_t{block_index()} * block_warps(); first < count; first += step) {
    const size_t index = first + warp;
    work(index < count ? index : count - 1);
  }
}

/// Whether this warp only repeats the item. Working it out anew saves a register.
PQ_DEVICE bool is_spare(size_t index, size_t count) {
  return index + 1 == count && index % block_warps() != warp_index();
}

}  // namespace pqbench::PQ_TARGET::hw
