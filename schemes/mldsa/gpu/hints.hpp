// A signature's hints as bytes (FIPS 204, algorithms 20 and 21), by one warp: omega bytes of
// positions, then each polynomial's running total.
#pragma once

#include "kernels/codec/wide_fields.hpp"
#include "kernels/warp.hpp"
#include "schemes/mldsa/gpu/stages.hpp"

namespace pqbench::PQ_TARGET::mldsa {

/// Bit 8i + s of `hints` is the hint of this lane's slot s in polynomial i. There are at most
/// omega.
template <Params params, class Poly>
PQ_DEVICE void write_hints(uint64_t hints, Staging& staging, std::byte* bytes) {
  const unsigned lane = hw::lane();
  unsigned total = 0;
  PQ_UNROLL_BY(1)
  for (unsigned row = 0; row < params.k; ++row, hints >>= lane_coefficients) {
    Poly held;
    PQ_UNROLL
    for (unsigned slot = 0; slot < lane_coefficients; ++slot) {
      held.slots[slot] = static_cast<int32_t>(hints >> slot & 1);
    }
    const Slots in_order = staging.put(held).template get<PlainPoly<Runs<lane_pairs>>>().slots;
    int32_t count = 0;
    PQ_UNROLL
    for (const int32_t hint : in_order) {
      count += hint;
    }
    const WarpSums sums = sum_lanes(count);
    unsigned place = total + sums.of_lower_lanes;
    PQ_UNROLL
    for (unsigned slot = 0; slot < lane_coefficients; ++slot) {
      if (in_order[slot] != 0) {
        bytes[place++] = static_cast<std::byte>(lane_coefficients * lane + slot);
      }
    }
    total += sums.of_all;
    if (lane == 0) {
      bytes[params.omega + row] = static_cast<std::byte>(total);
    }
  }
  for (unsigned place = total + lane; place < params.omega; place += warp_size) {
    bytes[place] = std::byte{0};
  }
}

/// One signature's hints in shared memory, a byte to each.
template <Params params>
class alignas(16) HintTable {
 public:
  /// False, on some lane, if the bytes are malformed. No total is used as an index.
  PQ_DEVICE bool read(const uint8_t* bytes) {
    hw::sync_warp();
    PQ_UNROLL
    for (auto& row : rows_) {
      reinterpret_cast<hw::Words<2>*>(row.data())[hw::lane()] = {};
    }
    hw::sync_warp();
    std::array<unsigned, params.k> totals;
    bool is_good = true;
    PQ_UNROLL
    for (unsigned row = 0; row < params.k; ++row) {
      totals[row] = bytes[params.omega + row];
      is_good &= totals[row] <= params.omega && (row == 0 || totals[row] >= totals[row - 1]);
    }
    PQ_UNROLL_BY(1)
    for (unsigned place = hw::lane(); place < params.omega; place += warp_size) {
      unsigned row = 0;
      bool is_first = place == 0;
      PQ_UNROLL
      for (const unsigned total : totals) {
        row += total <= place ? 1 : 0;
        is_first |= total == place;
      }
      if (row == params.k) {
        is_good &= bytes[place] == 0;
      } else if (is_first || bytes[place - 1] < bytes[place]) {
        rows_[row][bytes[place]] = 1;
      } else {
        is_good = false;
      }
    }
    hw::sync_warp();
    return is_good;
  }

  template <class Poly>
  [[nodiscard]] PQ_DEVICE Poly row(unsigned index) const {
    Poly poly;
    PQ_UNROLL
    for (unsigned slot = 0; slot < lane_coefficients; ++slot) {
      poly.slots[slot] = rows_[index][2 * Poly::Layout::pair(slot / 2) + slot % 2];
    }
    return poly;
  }

 private:
  std::array<std::array<uint8_t, degree>, params.k> rows_;
};

}  // namespace pqbench::PQ_TARGET::mldsa
