// A sorting network for one warp: Batcher's odd-even merge sort within each lane, and bitonic
// merges across lanes. No branch and no address depends on a key.
#pragma once

#include <algorithm>

#include "kernels/hw/hw.hpp"

namespace pqbench::PQ_TARGET::sort {

/// Comparators among one lane's keys.
struct Network {
  std::array<std::array<unsigned, 2>, 192> pairs{};
  unsigned size = 0;

  constexpr void add(unsigned low, unsigned high) { pairs[size++] = {low, high}; }

  constexpr void add_sort(unsigned first, unsigned count) {
    for (unsigned run = 1; run < count; run *= 2) {
      for (unsigned gap = run; gap > 0; gap /= 2) {
        for (unsigned i = gap % run; i + gap < count; ++i) {
          if ((i - gap % run) / gap % 2 == 0 && i / (2 * run) == (i + gap) / (2 * run)) {
            add(first + i, first + i + gap);
          }
        }
      }
    }
  }

  static constexpr Network for_any(unsigned count) {
    Network network;
    network.add_sort(0, count);
    return network;
  }

  /// Halves a bitonic sequence while its length is even, and sorts the pieces.
  static constexpr Network for_bitonic(unsigned count) {
    Network network;
    unsigned piece = count;
    for (; piece % 2 == 0; piece /= 2) {
      for (unsigned i = 0; i < count; ++i) {
        if (i % piece < piece / 2) {
          network.add(i, i + piece / 2);
        }
      }
    }
    for (unsigned first = 0; first < count; first += piece) {
      network.add_sort(first, piece);
    }
    return network;
  }
};

template <size_t count, bool is_bitonic>
inline constexpr Network network =
    is_bitonic ? Network::for_bitonic(count) : Network::for_any(count);

template <unsigned low, unsigned high, class Keys>
PQ_DEVICE void order(Keys& keys) {
  const int32_t least = std::min(keys[low], keys[high]);
  keys[high] = std::max(keys[low], keys[high]);
  keys[low] = least;
}

template <bool is_bitonic, size_t count, size_t... i>
PQ_DEVICE void apply(std::array<int32_t, count>& keys, std::index_sequence<i...> /*unused*/) {
  (order<network<count, is_bitonic>.pairs[i][0], network<count, is_bitonic>.pairs[i][1]>(keys),
   ...);
}

template <bool is_bitonic, size_t count>
PQ_DEVICE void sort_lane(std::array<int32_t, count>& keys) {
  apply<is_bitonic>(keys, std::make_index_sequence<network<count, is_bitonic>.size>());
}

/// Compares each key with one of the lane `distance` away by XOR. The lower lane keeps the less.
template <bool reversed, size_t count>
PQ_DEVICE void exchange(std::array<int32_t, count>& keys, unsigned distance) {
  const bool is_upper = hw::lane() > (hw::lane() ^ distance);
  const std::array<int32_t, count> before = keys;
  PQ_UNROLL
  for (unsigned i = 0; i < count; ++i) {
    const auto other =
        static_cast<int32_t>(hw::shuffle_xor(before[reversed ? count - 1 - i : i], distance));
    keys[i] = is_upper ? std::max(keys[i], other) : std::min(keys[i], other);
  }
}

/// Afterwards lane l holds, in order, the keys of ranks count * l and on.
template <size_t count>
PQ_DEVICE void sort_warp(std::array<int32_t, count>& keys) {
  sort_lane<false>(keys);
  PQ_UNROLL_BY(1)
  for (unsigned lanes = 2; lanes <= warp_size; lanes *= 2) {
    exchange<true>(keys, lanes - 1);
    PQ_UNROLL_BY(1)
    for (unsigned distance = lanes / 4; distance > 0; distance /= 2) {
      exchange<false>(keys, distance);
    }
    sort_lane<true>(keys);
  }
}

}  // namespace pqbench::PQ_TARGET::sort
