// The tensor cores' primitives of hw.hpp on a GPU. Include hw.hpp, not this file.
//
// Turing has only m8n8k16 for bytes and m16n8k8 for halves. A register of the larger shapes is laid
// out as one of those, so there the same fragments go through two or four instructions.
#pragma once

namespace pqbench::gpu::hw {

#if __CUDA_ARCH__ >= 800
#define PQ_MMA_K16(types, a0, a1, b0)                              \
  asm("mma.sync.aligned.m16n8k16.row.col.s32." types               \
      ".s32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"          \
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3]) \
      : "r"(a0), "r"(a1), "r"(b0))
#define PQ_MMA_K32(types)                                          \
  asm("mma.sync.aligned.m16n8k32.row.col.s32." types               \
      ".s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3]) \
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))
#else
#define PQ_MMA_8_ROWS(types, sum0, sum1, a0, b0)                                         \
  asm("mma.sync.aligned.m8n8k16.row.col.s32." types ".s32 {%0,%1}, {%2}, {%3}, {%0,%1};" \
      : "+r"(sum0), "+r"(sum1)                                                           \
      : "r"(a0), "r"(b0))
#define PQ_MMA_K16(types, a0, a1, b0)             \
  PQ_MMA_8_ROWS(types, sums[0], sums[1], a0, b0); \
  PQ_MMA_8_ROWS(types, sums[2], sums[3], a1, b0)
#define PQ_MMA_K32(types)              \
  PQ_MMA_K16(types, a[0], a[1], b[0]); \
  PQ_MMA_K16(types, a[2], a[3], b[1])
#endif

/// sums + A * B for a 16 x 16 A and a 16 x 8 B of signed bytes.
PQ_DEVICE IntSums mma_s8_s8(Fragment<2> a, Fragment<1> b, IntSums sums = {}) {
  PQ_MMA_K16("s8.s8", a[0], a[1], b[0]);
  return sums;
}

/// sums + A * B for a 16 x 32 A of signed bytes and a 32 x 8 B of unsigned ones.
PQ_DEVICE IntSums mma_s8_u8(Fragment<4> a, Fragment<2> b, IntSums sums = {}) {
  PQ_MMA_K32("s8.u8");
  return sums;
}

/// The same with A unsigned and B signed.
PQ_DEVICE IntSums mma_u8_s8(Fragment<4> a, Fragment<2> b, IntSums sums = {}) {
  PQ_MMA_K32("u8.s8");
  return sums;
}

/// The same with both signed.
PQ_DEVICE IntSums mma_s8_s8_k32(Fragment<4> a, Fragment<2> b, IntSums sums = {}) {
  PQ_MMA_K32("s8.s8");
  return sums;
}

#undef PQ_MMA_8_ROWS
#undef PQ_MMA_K16
#undef PQ_MMA_K32

/// Two FP16 values, rounded to the nearest.
PQ_DEVICE uint32_t pack_halves(float low, float high) {
  uint32_t halves = 0;
#if __CUDA_ARCH__ >= 800
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(halves) : "f"(high), "f"(low));
#else
  asm("{.reg .f16 low, high; cvt.rn.f16.f32 low, %1; cvt.rn.f16.f32 high, %2;"
      "mov.b32 %0, {low, high};}"
      : "=r"(halves)
      : "f"(low), "f"(high));
#endif
  return halves;
}

/// sums + A * B for a 16 x 16 A and a 16 x 8 B of FP16 values.
PQ_DEVICE FloatSums mma_f16(Fragment<4> a, Fragment<2> b, FloatSums sums) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7},"
      "{%8,%9}, {%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
#else
  PQ_UNROLL
  for (unsigned k = 0; k < 2; ++k) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6},"
        "{%0,%1,%2,%3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a[2 * k]), "r"(a[2 * k + 1]), "r"(b[k]));
  }
#endif
  return sums;
}

}  // namespace pqbench::gpu::hw
