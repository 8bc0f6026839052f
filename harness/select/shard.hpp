// One of N even parts of a sweep.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace pqbench {

/// The configurations are dealt out in turn, and each round is shifted by one. So four shards over
/// four batch sizes do not leave one with all the large batches.
struct Shard {
  size_t index = 0;
  size_t count = 1;

  /// "K/N", with K counted from 0. Throws UsageError.
  static Shard parse(std::string_view text);

  /// Where in the whole sweep this shard's configuration of that round stands.
  [[nodiscard]] size_t position(size_t round) const {
    return round * count + (index + round) % count;
  }

  /// How many configurations it gets from a sweep of `total`.
  [[nodiscard]] size_t size(size_t total) const {
    const size_t whole_rounds = total / count;
    return whole_rounds + (position(whole_rounds) < total ? 1 : 0);
  }

  template <class T>
  [[nodiscard]] std::vector<T> take(const std::vector<T>& whole) const {
    std::vector<T> part;
    part.reserve(size(whole.size()));
    for (size_t round = 0; round < size(whole.size()); ++round) {
      part.push_back(whole[position(round)]);
    }
    return part;
  }
};

}  // namespace pqbench
