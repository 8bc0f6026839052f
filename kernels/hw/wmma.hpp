// CUDA's standard tensor-core interface, for 16 x 16 matrices of signed bytes. It does not say
// which lane holds what, so a matrix can only be loaded, multiplied, scaled as a whole, and stored.
// Matrices in memory are aligned to 32 bytes, and their rows are contiguous.
#pragma once

#include "kernels/hw/hw.hpp"

#ifdef __CUDACC__
#include <mma.h>

namespace pqbench::gpu::hw::wmma {

namespace api = nvcuda::wmma;

using Left = api::fragment<api::matrix_a, 16, 16, 16, signed char, api::row_major>;
using Right = api::fragment<api::matrix_b, 16, 16, 16, signed char, api::row_major>;
using Sums = api::fragment<api::accumulator, 16, 16, 16, int>;

template <class Operand>
PQ_DEVICE Operand load(const int8_t* matrix) {
  Operand operand;
  api::load_matrix_sync(operand, matrix, 16);
  return operand;
}

PQ_DEVICE Sums zero() {
  Sums sums;
  api::fill_fragment(sums, 0);
  return sums;
}

PQ_DEVICE void add_product(Sums& sums, const Left& a, const Right& b) {
  api::mma_sync(sums, a, b, sums);
}

PQ_DEVICE void scale(Sums& sums, int32_t factor) {
  PQ_UNROLL
  for (int& sum : sums.x) {
    sum *= factor;
  }
}

/// Rows are `stride` words apart, a multiple of 4.
PQ_DEVICE void store(int32_t* matrix, unsigned stride, const Sums& sums) {
  api::store_matrix_sync(matrix, sums, stride, api::mem_row_major);
}

}  // namespace pqbench::gpu::hw::wmma

#else

namespace pqbench::emulated::hw::wmma {

/// Every lane holds a whole operand, and the sums of places lane, lane + 32 and so on.
using Left = std::array<int8_t, 256>;
using Right = Left;
using Sums = std::array<int32_t, 8>;

template <class Operand>
Operand load(const int8_t* matrix) {
  Operand operand;
  std::copy_n(matrix, operand.size(), operand.begin());
  return operand;
}

inline Sums zero() { return {}; }

inline void add_product(Sums& sums, const Left& a, const Right& b, Site site = Site::current()) {
  emulator::running->exchange({}, {Collective::mma, site});  // The whole warp must come.
  note(Work::mma);
  for (unsigned i = 0; i < sums.size(); ++i) {
    const unsigned place = lane() + i * warp_size;
    for (unsigned k = 0; k < 16; ++k) {
      sums[i] += a[place / 16 * 16 + k] * b[16 * k + place % 16];
    }
  }
}

inline void scale(Sums& sums, int32_t factor) {
  for (int32_t& sum : sums) {
    sum *= factor;
  }
}

inline void store(int32_t* matrix, unsigned stride, const Sums& sums) {
  for (unsigned i = 0; i < sums.size(); ++i) {
    const unsigned place = lane() + i * warp_size;
    matrix[place / 16 * stride + place % 16] = sums[i];
  }
}

}  // namespace pqbench::emulated::hw::wmma

#endif
