// DPCrypto's algorithm 6 as printed, beside the faster methods of negacyclic.hpp. A lane stands for
// four of its 128 threads, each of which makes one even coefficient and one odd.
#pragma once

#include "kernels/product/negacyclic.hpp"

namespace pqbench::PQ_TARGET::negacyclic {

struct Dp2aPacked {
  static constexpr Unit unit = Unit::dp2a;
  static constexpr unsigned min_architecture = 75;
  static constexpr unsigned max_block(unsigned /*rows*/) { return 512; }
  static constexpr unsigned pairs = degree / 2;
  using Layout = Runs<1>;

  /// The paper's A1 and A2, interleaved: (a[2d + 1], a[2d]), and then (a[2d], a[2d - 1]).
  using Packed = std::array<hw::Words<2>, pairs>;

  template <size_t rows>
  struct Shared {
    std::array<Packed, rows> column;
    /// Pair (x, y) of the secret with each choice of signs: x, y, -x, -y, and then x, -y.
    std::array<hw::Words<2>, pairs> secret;
  };

  template <size_t rows, class Column>
  static PQ_DEVICE void accumulate(Shared<rows>& shared, const Slots& secret, Column column,
                                   SlotArrays<rows>& sums) {
    const unsigned lane = hw::lane();
    PQ_UNROLL
    for (unsigned r = 0; r < lane_pairs; ++r) {
      const int32_t x = secret[2 * r];
      const int32_t y = secret[2 * r + 1];
      shared.secret[lane_pairs * lane + r] = as_bytes({x, y, -x, -y, x, -y, 0, 0});
    }
    PQ_UNROLL
    for (unsigned row = 0; row < rows; ++row) {
      pack(column(row), shared.column[row]);
    }
    hw::sync_warp();
    PQ_UNROLL_BY(2)
    for (unsigned i = 0; i < pairs; ++i) {
      const auto [added, mixed] = shared.secret[i].word;
      const uint32_t subtracted = added >> 16;
      PQ_UNROLL
      for (unsigned r = 0; r < lane_pairs; ++r) {
        const unsigned thread = Layout::pair(r);
        const uint32_t for_even = i > thread ? subtracted : i == thread ? mixed : added;
        const uint32_t for_odd = i > thread ? subtracted : added;
        PQ_UNROLL
        for (unsigned row = 0; row < rows; ++row) {
          const auto [a1, a2] = hw::Words<2>(shared.column[row][(thread - i) % pairs]).word;
          sums[row][2 * r] = hw::dp2a<0>(a2, for_even, sums[row][2 * r]);
          sums[row][2 * r + 1] = hw::dp2a<0>(a1, for_odd, sums[row][2 * r + 1]);
        }
      }
    }
    hw::sync_warp();
  }

 private:
  static PQ_DEVICE void pack(const Slots& a, Packed& packed) {
    const uint32_t before =
        hw::gather<1>({static_cast<uint32_t>(a.back())}, {(hw::lane() - 1) % warp_size})[0];
    PQ_UNROLL
    for (unsigned r = 0; r < lane_pairs; ++r) {
      packed[lane_pairs * hw::lane() + r] = {
          hw::pick_bytes(a[2 * r + 1], a[2 * r], 0x5410),
          hw::pick_bytes(a[2 * r], r == 0 ? before : a[(2 * r - 1) % lane_coefficients], 0x5410)};
    }
  }
};

}  // namespace pqbench::PQ_TARGET::negacyclic
