// Kernel source is compiled twice: by nvcc for the GPU, and as plain C++ for the emulator. It lives
// in namespace PQ_TARGET, so that both builds link into one program.
#pragma once

#ifdef __CUDACC__
#define PQ_PRAGMA(text) _Pragma(#text)
#define PQ_TARGET gpu
#define PQ_DEVICE __device__ __forceinline__
#define PQ_UNROLL PQ_PRAGMA(unroll)
#define PQ_UNROLL_ON_HOST_TOO PQ_UNROLL
#define PQ_UNROLL_BY(factor) PQ_PRAGMA(unroll factor)
#else
#define PQ_TARGET emulated
#define PQ_DEVICE inline
#define PQ_UNROLL
/// For short loops that the emulator spends its time in. All of them would slow the build.
#define PQ_UNROLL_ON_HOST_TOO _Pragma("GCC unroll 32")
#define PQ_UNROLL_BY(factor)
#endif
