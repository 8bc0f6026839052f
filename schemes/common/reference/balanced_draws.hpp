// Orders random items so that every prefix of a pool takes about the true mean number of attempts.
#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <vector>

namespace pqbench {

/// While the pool so far is under the mean, its next item is the first unused draw that is over,
/// and the other way round. Each side keeps its own law, long tail included, and the mean fixes
/// their shares, so the whole law is the true one. Nearly every draw gets used.
///
/// A draw waits for as long as it would put the pool's total off by more than `tolerance` and by
/// more than half an attempt.
class BalancedDraws {
 public:
  static constexpr double tolerance = 0.05;

  using Attempts = std::function<unsigned(uint64_t seed, size_t draw)>;

  BalancedDraws(double mean, Attempts attempts) : mean_(mean), attempts_(std::move(attempts)) {}

  /// The draw that is item `index`. It takes all the items before it, once for each seed. Any
  /// thread may call it.
  size_t draw_for(uint64_t seed, size_t index);

 private:
  struct Draw {
    size_t number;
    unsigned attempts;
  };
  struct Pool {
    std::vector<size_t> items;
    std::list<Draw> waiting;
    size_t attempts = 0;
  };

  [[nodiscard]] bool may_follow(const Pool& pool, unsigned attempts) const;
  void draw_more(uint64_t seed, Pool& pool) const;

  double mean_;
  Attempts attempts_;
  std::mutex mutex_;
  std::map<uint64_t, Pool> pools_;
};

}  // namespace pqbench
