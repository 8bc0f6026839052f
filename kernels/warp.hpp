// Moving and summing values across the lanes of a warp.
#pragma once

#include "kernels/hw/hw.hpp"

namespace pqbench::PQ_TARGET {

PQ_DEVICE int32_t from_lane(int32_t value, unsigned source) {
  return static_cast<int32_t>(hw::shuffle_xor(value, hw::lane() ^ source));
}

struct WarpSums {
  int32_t of_lower_lanes;
  int32_t of_all;
};

PQ_DEVICE WarpSums sum_lanes(int32_t value) {
  WarpSums sums{0, value};
  PQ_UNROLL
  for (unsigned distance = 1; distance < warp_size; distance *= 2) {
    const auto other = static_cast<int32_t>(hw::shuffle_xor(sums.of_all, distance));
    sums.of_lower_lanes += (hw::lane() & distance) != 0 ? other : 0;
    sums.of_all += other;
  }
  return sums;
}

/// The sum of what all lanes hold.
template <size_t count>
PQ_DEVICE int32_t warp_sum(const std::array<int32_t, count>& values) {
  int32_t sum = 0;
  PQ_UNROLL
  for (const int32_t value : values) {
    sum += value;
  }
  return sum_lanes(sum).of_all;
}

/// Calls `work(i)` for every i < count, a thread to each. A warp's spare lanes repeat the last i
/// and store the same, so that `work` may vote.
template <class Work>
PQ_DEVICE void for_each_in_whole_warps(size_t count, Work work) {
  for (size_t index = hw::grid_thread(); index - hw::lane() < count; index += hw::grid_threads()) {
    work(index < count ? index : count - 1);
  }
}

/// For work that takes an item an unknown number of attempts. Each warp draws an item, and calls
/// `attempt(i, n)` for n = 0, 1, ... until that gives true on all its lanes; then it draws another.
/// So nothing waits for the slowest item, and the host is never asked. `drawn` starts at 0. The
/// stage should set `repeats`.
template <class Attempt>
PQ_DEVICE void for_each_until_done(size_t count, uint32_t* drawn, Attempt attempt) {
  const auto draw = [&] {
    return hw::gather<1>({hw::lane() == 0 ? hw::take_ticket(drawn) : 0}, {0})[0];
  };
  for (uint32_t index = draw(); index < count; index = draw()) {
    for (unsigned number = 0; hw::any(!attempt(index, number));) {
      ++number;
    }
  }
}

}  // namespace pqbench::PQ_TARGET
