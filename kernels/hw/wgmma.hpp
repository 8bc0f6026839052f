// Hopper's `wgmma`: four warps multiply 64 rows, held in registers, by a matrix in shared memory.
// Every other GPU, and the emulator, does the same with `mma.sync`.
#pragma once

#include <type_traits>

#include "kernels/hw/hw.hpp"

namespace pqbench::PQ_TARGET::hw::wgmma {

/// The warps that make each call together. The first one's index is a multiple of this.
inline constexpr unsigned group_warps = 4;
inline constexpr unsigned group_threads = group_warps * warp_size;

/// A *core matrix*: 16 bytes along k, for each of 8 columns. Word 4g + t is what lane 4g + t would
/// hold of `mma.sync`'s B.
using Core = std::array<Words<4>, 8>;

/// A warp's 16 rows of the sums, by tiles of 8 columns, each laid out as for `mma.sync`.
template <class Sums, size_t tiles>
using Strip = std::array<Sums, tiles>;

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

inline constexpr bool is_native = true;

#define PQ_TILE(type, i) type(sums[i][0]), type(sums[i][1]), type(sums[i][2]), type(sums[i][3])
#define PQ_4_TILES(type, i) \
  PQ_TILE(type, i), PQ_TILE(type, i + 1), PQ_TILE(type, i + 2), PQ_TILE(type, i + 3)
#define PQ_OPERANDS "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(descriptor)
#define PQ_WGMMA(type, depth_and_types, options)                                                 \
  if constexpr (tiles == 4) {                                                                    \
    asm volatile("wgmma.mma_async.sync.aligned.m64n32" depth_and_types                           \
                 " {%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15},"                     \
                 " {%16,%17,%18,%19}, %20, " options ";"                                         \
                 : PQ_4_TILES(type, 0)                                                           \
                 : PQ_OPERANDS);                                                                 \
  } else {                                                                                       \
    asm volatile(                                                                                \
        "wgmma.mma_async.sync.aligned.m64n64" depth_and_types                                    \
        " {%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,"               \
        "%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31}, {%32,%33,%34,%35}, %36, " options ";" \
        : PQ_4_TILES(type, 0), PQ_4_TILES(type, 4)                                               \
        : PQ_OPERANDS);                                                                          \
  }

/// Each thread that wrote cores calls this, before the barrier that precedes their use.
PQ_DEVICE void publish_cores() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

/// Adds A * B, for signed bytes 32 deep or FP16 values 16 deep. The first half of tile j along k is
/// `b[j]`, and the second is `b[j + half_stride]`. Cores may so be shared among tiles.
template <unsigned half_stride, class Sums, size_t tiles>
PQ_DEVICE void add_product(Strip<Sums, tiles>& sums, Fragment<4> a, const Core* b) {
  static_assert(tiles == 4 || tiles == 8);
  // The start, the step along k and the step along the columns, in units of 16 bytes. No swizzle.
  const uint64_t descriptor =
      uint64_t{8} << 32 | (shared_address(b) / 16 + (8 * half_stride << 16));
  if constexpr (std::is_same_v<Sums, FloatSums>) {
    PQ_WGMMA("+f", "k16.f32.f16.f16", "1, 1, 1, 0")
  } else {
    PQ_WGMMA("+r", "k32.s32.s8.s8", "1")
  }
}

#undef PQ_TILE
#undef PQ_4_TILES
#undef PQ_OPERANDS
#undef PQ_WGMMA

/// Keeps the compiler from moving any use of these registers past this point.
template <class T>
PQ_DEVICE void pin(T& value) {
  if constexpr (std::is_same_v<T, float>) {
    asm volatile("" : "+f"(value)::"memory");
  } else if constexpr (std::is_integral_v<T>) {
    asm volatile("" : "+r"(value)::"memory");
  } else {
    PQ_UNROLL
    for (auto& part : value) {
      pin(part);
    }
  }
}

/// `add_products` calls `add_product` on these sums and fragments, and does nothing else with
/// either. The products run together, and have ended when this returns.
template <class Sums, class Fragments, class AddProducts>
PQ_DEVICE void together(Sums& sums, Fragments& fragments, AddProducts add_products) {
  pin(sums);
  pin(fragments);
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
  add_products();
  asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
  pin(sums);
}

/// One group passes the turn, and one waits for it. This only shifts them in time: it orders no
/// memory, and other GPUs skip it.
PQ_DEVICE void pass_turn() { asm volatile("bar.arrive 1, %0;" ::"n"(2 * group_threads)); }
PQ_DEVICE void wait_for_turn() { asm volatile("bar.sync 1, %0;" ::"n"(2 * group_threads)); }

#else

inline constexpr bool is_native = false;

PQ_DEVICE void pass_turn() {}
PQ_DEVICE void wait_for_turn() {}

PQ_DEVICE void publish_cores() {}

template <unsigned half_stride, class Sums, size_t tiles>
PQ_DEVICE void add_product(Strip<Sums, tiles>& sums, Fragment<4> a, const Core* b) {
  const auto mine = [&](unsigned core) { return b[core][lane() / 4].word[lane() % 4]; };
  PQ_UNROLL
  for (unsigned j = 0; j < tiles; ++j) {
    if constexpr (std::is_same_v<Sums, FloatSums>) {
      sums[j] = mma_f16(a, {mine(j), mine(j + half_stride)}, sums[j]);
    } else {
      sums[j] = mma_s8_s8_k32(a, {mine(j), mine(j + half_stride)}, sums[j]);
    }
  }
}

template <class Sums, class Fragments, class AddProducts>
PQ_DEVICE void together(Sums& /*sums*/, Fragments& /*fragments*/, AddProducts add_products) {
  add_products();
}

#endif

}  // namespace pqbench::PQ_TARGET::hw::wgmma
