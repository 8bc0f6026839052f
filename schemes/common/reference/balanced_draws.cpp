#include "schemes/common/reference/balanced_draws.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"

namespace pqbench {

size_t BalancedDraws::draw_for(uint64_t seed, size_t index) {
  const std::scoped_lock lock(mutex_);
  Pool& pool = pools_[seed];
  while (pool.items.size() <= index) {
    const auto next = std::ranges::find_if(
        pool.waiting, [&](const Draw& draw) { return may_follow(pool, draw.attempts); });
    if (next == pool.waiting.end()) {
      draw_more(seed, pool);
      continue;
    }
    pool.items.push_back(next->number);
    pool.attempts += next->attempts;
    pool.waiting.erase(next);
  }
  return pool.items[index];
}

bool BalancedDraws::may_follow(const Pool& pool, unsigned attempts) const {
  const double due = mean_ * static_cast<double>(pool.items.size());
  const double excess = static_cast<double>(pool.attempts) - due;
  const double error = std::abs(excess + attempts - mean_);
  return error <= 0.5 || ((excess < 0) == (attempts > mean_) && error <= tolerance * (due + mean_));
}

/// How many are drawn at a time changes no item.
void BalancedDraws::draw_more(uint64_t seed, Pool& pool) const {
  const size_t first = pool.items.size() + pool.waiting.size();
  std::vector<Draw> draws(size_t{4} * cpu_threads());
  parallel_for(draws.size(), [&](size_t i) { draws[i] = {first + i, attempts_(seed, first + i)}; });
  pool.waiting.insert(pool.waiting.end(), draws.begin(), draws.end());
}

}  // namespace pqbench
