// The primitives of hw.hpp on a GPU. Include hw.hpp, not this file.
#pragma once

namespace pqbench::gpu::hw {

inline constexpr Backend backend = Backend::cuda;
inline constexpr unsigned all_lanes = 0xFFFFFFFF;

// The 1 lets the compiler use every register that the block size allows, where it would rather
// spill.
template <class K>
__global__ void __launch_bounds__(K::traits.max_block, 1) entry(const typename K::Args arguments) {
  K::run(arguments);
}

template <class K>
Kernel erase_type() {
  return {.traits = K::traits, .gpu_entry = reinterpret_cast<const void*>(&entry<K>)};
}

/// A constant that lanes index differently. T's constexpr constructor computes it.
template <class T>
static __device__ constexpr T table{};

/// A constant that all lanes index alike.
template <class T>
static __constant__ constexpr T uniform_table{};

PQ_DEVICE unsigned thread_index() { return threadIdx.x; }
PQ_DEVICE unsigned block_index() { return blockIdx.x; }
PQ_DEVICE unsigned block_threads() { return blockDim.x; }
PQ_DEVICE unsigned grid_blocks() { return gridDim.x; }

PQ_DEVICE std::byte* shared_memory() {
  extern __shared__ __align__(128) std::byte block_memory[];
  return block_memory;
}

/// Counts on the emulator, and costs nothing here.
PQ_DEVICE void note(Work /*work*/) {}

/// On the emulator, a run fails unless least <= value <= most. It costs nothing here.
PQ_DEVICE void assert_range(int64_t /*value*/, int64_t /*least*/, int64_t /*most*/,
                            const char* /*what*/) {}

/// The same value, of which the compiler then knows nothing, so a mask stays a mask. An empty `asm`
/// would be gone before ptxas, which makes predicated loads too. It cannot know that the top bit of
/// the SM count is 0.
PQ_DEVICE uint32_t value_barrier(uint32_t value) {
  uint32_t sm_count = 0;
  asm("mov.u32 %0, %%nsmid;" : "=r"(sm_count));
  return value ^ sm_count >> 31;
}

PQ_DEVICE void sync_warp() { __syncwarp(); }
PQ_DEVICE void sync_block() { __syncthreads(); }
PQ_DEVICE bool any(bool vote) { return __any_sync(all_lanes, vote) != 0; }
PQ_DEVICE uint32_t shuffle_xor(uint32_t value, unsigned distance) {
  return __shfl_xor_sync(all_lanes, value, distance);
}

/// Word i is what `lanes[i]` passes as its word i.
template <size_t count>
PQ_DEVICE Fragment<count> gather(const Fragment<count>& mine, const Fragment<count>& lanes) {
  Fragment<count> theirs;
  PQ_UNROLL
  for (unsigned i = 0; i < count; ++i) {
    theirs[i] = __shfl_sync(all_lanes, mine[i], lanes[i]);
  }
  return theirs;
}

/// Reads global memory that no thread of this kernel writes, so the load may be issued early.
template <class T>
PQ_DEVICE T load(const T* address) {
  if constexpr (std::is_same_v<T, Words<4>>) {
    const uint4 words = __ldg(reinterpret_cast<const uint4*>(address));
    return {words.x, words.y, words.z, words.w};
  } else if constexpr (std::is_same_v<T, Words<2>>) {
    const uint2 words = __ldg(reinterpret_cast<const uint2*>(address));
    return {words.x, words.y};
  } else if constexpr (std::is_same_v<T, Words<1>>) {
    return {__ldg(reinterpret_cast<const uint32_t*>(address))};
  } else {
    return __ldg(address);
  }
}

/// A load that the compiler may not lift out of a loop, where it would hold registers throughout.
PQ_DEVICE Words<4> load_here(const Words<4>* address) {
  Words<4> loaded;
  auto& [x, y, z, w] = loaded.word;
  asm volatile("ld.global.nc.v4.u32 {%0,%1,%2,%3}, [%4];"
               : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
               : "l"(address));
  return loaded;
}

/// Starts moving the address's cache line into L2.
PQ_DEVICE void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/// One instruction, kept whole: left alone, the compiler shares a ^ b and adds instructions.
PQ_DEVICE uint32_t xor3(uint32_t a, uint32_t b, uint32_t c) {
  uint32_t result;
  asm("lop3.b32 %0, %1, %2, %3, 0x96;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
  return result;
}

/// The low word of (high:low) >> (shift % 32).
PQ_DEVICE uint32_t funnel_right(uint32_t low, uint32_t high, unsigned shift) {
  return __funnelshift_r(low, high, shift);
}

/// Byte i of the result is the byte of (high:low) that nibble i of `selector` numbers, 0 to 7.
PQ_DEVICE uint32_t pick_bytes(uint32_t low, uint32_t high, unsigned selector) {
  return __byte_perm(low, high, selector);
}

PQ_DEVICE uint32_t multiply_high(uint32_t a, uint32_t b) { return __umulhi(a, b); }

PQ_DEVICE int32_t multiply_high_signed(int32_t a, int32_t b) { return __mulhi(a, b); }

/// The sum, plus the two unsigned halves of `pair` times two signed bytes: the low or high half of
/// `bytes`.
template <unsigned half>
PQ_DEVICE int32_t dp2a(uint32_t pair, uint32_t bytes, int32_t sum) {
  if constexpr (half == 0) {
    asm("dp2a.lo.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(pair), "r"(bytes));
  } else {
    asm("dp2a.hi.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(pair), "r"(bytes));
  }
  return sum;
}

/// The sum, plus the four products of unsigned bytes.
PQ_DEVICE uint32_t dp4a(uint32_t a, uint32_t b, uint32_t sum) { return __dp4a(a, b, sum); }

/// Adds to a word of global memory that other threads add to as well.
PQ_DEVICE void atomic_add(uint64_t* address, uint64_t value) {
  asm volatile("red.global.add.u64 [%0], %1;" ::"l"(address), "l"(value) : "memory");
}

/// Adds one to a counter that the whole grid shares, and gives what it held.
PQ_DEVICE uint32_t take_ticket(uint32_t* counter) { return atomicAdd(counter, 1); }

/// a * b + c, rounded once.
PQ_DEVICE float multiply_add(float a, float b, float c) { return __fmaf_rn(a, b, c); }

}  // namespace pqbench::gpu::hw
