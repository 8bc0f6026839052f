// When to stop sampling, and what the samples say.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace pqbench {

/// Named as in nvbench.
struct StoppingRule {
  size_t min_samples = 10;
  double min_time_s = 0.02;  ///< Of measured time.
  double timeout_s = 2;      ///< Of wall time, checking included. It overrules the other three.
  double max_noise_percent = 1;
};

class Samples {
 public:
  void add(double elapsed_ns);

  [[nodiscard]] bool are_enough(const StoppingRule& rule, double wall_s) const;
  [[nodiscard]] size_t count() const { return times_ns_.size(); }

  /// Interpolated between the two nearest samples. There must be one.
  [[nodiscard]] double quantile_ns(double fraction) const;
  [[nodiscard]] double median_ns() const { return quantile_ns(0.5); }

  /// The standard deviation as a share of the mean. One sample has none.
  [[nodiscard]] std::optional<double> noise_percent() const;

 private:
  std::vector<double> times_ns_;
  double mean_ns_ = 0;
  double squared_deviations_ = 0;
};

}  // namespace pqbench
