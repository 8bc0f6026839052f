#include "harness/measure/samples.hpp"

#include <algorithm>
#include <cmath>

namespace pqbench {

/// Welford's update, so that testing the rule after each sample takes constant time.
void Samples::add(double elapsed_ns) {
  times_ns_.push_back(elapsed_ns);
  const double deviation = elapsed_ns - mean_ns_;
  mean_ns_ += deviation / static_cast<double>(count());
  squared_deviations_ += deviation * (elapsed_ns - mean_ns_);
}

bool Samples::are_enough(const StoppingRule& rule, double wall_s) const {
  if (count() == 0) {
    return false;
  }
  const double measured_s = mean_ns_ * static_cast<double>(count()) / 1e9;
  return wall_s >= rule.timeout_s ||
         (count() >= rule.min_samples && measured_s >= rule.min_time_s &&
          noise_percent().value_or(0) <= rule.max_noise_percent);
}

double Samples::quantile_ns(double fraction) const {
  std::vector<double> sorted = times_ns_;
  std::ranges::sort(sorted);
  const double position = fraction * static_cast<double>(count() - 1);
  const auto below = static_cast<size_t>(position);
  return std::lerp(sorted.at(below), sorted[std::min(below + 1, count() - 1)],
                   position - std::floor(position));
}

std::optional<double> Samples::noise_percent() const {
  if (count() < 2 || mean_ns_ <= 0) {
    return std::nullopt;
  }
  return 100 * std::sqrt(squared_deviations_ / static_cast<double>(count() - 1)) / mean_ns_;
}

}  // namespace pqbench
