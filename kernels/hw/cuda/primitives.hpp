// The primitives of hw.hpp on a GPU. Include hw.hpp, not this file.
#pragma once

namespace pqbench::gpu::hw {

inline constexpr Backend backend = Backend::cuda;
inline constexpr unsigned all_lanes = 0xFFFFFFFF;

/// In a chained launch, a kernel starts while the one before it still runs. This waits for that one
/// to end. In any other launch, both of these do nothing.
PQ_DEVICE void wait_for_last_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

PQ_DEVICE void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// A kernel that runs beside the last still waits before it ends, so that its end implies that
// one's. The 1 lets the compiler use every register that the block size allows, where it would
// rather spill.
template <class K>
__global__ void __launch_bounds__(K::traits.max_block, 1)
    entry(const typename K::Args arguments, const bool runs_beside) {
  if (!runs_beside) {
    wait_for_last_kernel();
  }
  let_next_kernel_start();
  K::run(arguments);
  if (runs_beside) {
    wait_for_last_kernel();
  }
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

/// A place in shared memory as a 32-bit number, for an instruction that works out a whole address.
PQ_DEVICE uint32_t shared_address(const void* place) {
  return static_cast<uint32_t>(__cvta_generic_to_shared(place));
}

template <class T>
PQ_DEVICE T& shared_at(uint32_t address) {
  return *static_cast<T*>(__cvta_shared_to_generic(address));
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

/// The same value, but the compiler may not lift what follows from it out of a loop.
PQ_DEVICE uint32_t use_here(uint32_t value) {
  asm volatile("" : "+r"(value));
  return value;
}

PQ_DEVICE void sync_warp() { __syncwarp(); }
PQ_DEVICE void sync_block() { __syncthreads(); }
PQ_DEVICE bool any(bool vote) { return __any_sync(all_lanes, vote) != 0; }
PQ_DEVICE uint32_t shuffle_xor(uint32_t value, unsigned distance) {
  return __shfl_xor_sync(all_lanes, value, distance);
}

/// A value that all lanes hold already. The compiler then knows that, so it keeps the value out of
/// the lanes' registers, and makes no second copy of the code for lanes that have parted on it.
PQ_DEVICE uint32_t uniform(uint32_t value) { return __shfl_sync(all_lanes, value, 0); }

/// What lane i of this lane's 16 passes.
PQ_DEVICE uint32_t from_own_half(uint32_t value, unsigned i) {
  return __shfl_sync(all_lanes, value, i, warp_size / 2);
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

/// `ldmatrix`: four 8 x 8 matrices of 16-bit entries in shared memory. Lane 8m + r names row r of
/// matrix m. Word m of lane 4g + t is then that matrix's column g, in rows 2t and 2t + 1.
PQ_DEVICE Fragment<4> load_columns(const Words<4>* row) {
  Fragment<4> columns;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
               : "=r"(columns[0]), "=r"(columns[1]), "=r"(columns[2]), "=r"(columns[3])
               : "r"(shared_address(row))
               : "memory");
  return columns;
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

/// `count` strides further on in global memory, by one instruction that leaves the ALU pipe free.
PQ_DEVICE std::byte* advance(std::byte* address, uint32_t stride, uint32_t count) {
  asm("mad.wide.u32 %0, %1, %2, %0;" : "+l"(address) : "r"(stride), "r"(count));
  __builtin_assume(__isGlobal(address));
  return address;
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

/// The bits of `a` where the mask is set, and of `b` elsewhere. It too is kept whole.
PQ_DEVICE uint32_t pick_bits(uint32_t mask, uint32_t a, uint32_t b) {
  uint32_t result;
  asm("lop3.b32 %0, %1, %2, %3, 0xCA;" : "=r"(result) : "r"(mask), "r"(a), "r"(b));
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

/// nvcc 13.0 compiles `std::countr_zero`, and `std::popcount` of 64 bits, as if they were given 0.
PQ_DEVICE int32_t count_ones(uint32_t bits) { return __popc(bits); }
/// For bits that are not all zero.
PQ_DEVICE unsigned trailing_zeros(uint32_t bits) { return __ffs(static_cast<int>(bits)) - 1; }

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

PQ_DEVICE void atomic_add(uint32_t* address, uint32_t value) { atomicAdd(address, value); }

/// Adds one to a counter that the whole grid shares, and gives what it held.
PQ_DEVICE uint32_t take_ticket(uint32_t* counter) { return atomicAdd(counter, 1); }

/// a * b + c, rounded once.
PQ_DEVICE float multiply_add(float a, float b, float c) { return __fmaf_rn(a, b, c); }

}  // namespace pqbench::gpu::hw
