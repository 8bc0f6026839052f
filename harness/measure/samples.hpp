// When to stop sampling, and what the samples say.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace pqbench {

struct Interval {
  double low_ns;
  double high_ns;
};

/// Named as in nvbench. It holds for each round.
struct StoppingRule {
  size_t min_samples = 10;
  double min_time_s = 0.02;      ///< Of measured time.
  double timeout_s = 2;          ///< Of wall time, checking included. It overrules the other three.
  double max_noise_percent = 1;  ///< Of the spread, which a few stalls do not move.
};

class Samples {
 public:
  void add(double elapsed_ns);

  /// It takes constant time on average, since it looks at the spread only as the count grows by a
  /// tenth.
  [[nodiscard]] bool are_enough(const StoppingRule& rule, double wall_s);

  [[nodiscard]] size_t count() const { return times_ns_.size(); }
  [[nodiscard]] const std::vector<double>& in_order_taken() const { return times_ns_; }

  /// Interpolated between the two nearest samples. There must be one.
  [[nodiscard]] double quantile_ns(double fraction) const;
  [[nodiscard]] double median_ns() const { return quantile_ns(0.5); }

  /// The standard deviation as a share of the mean. One sample has none.
  [[nodiscard]] std::optional<double> noise_percent() const;

  /// The interquartile range as a share of the median, scaled to equal the noise of normally
  /// distributed samples.
  [[nodiscard]] double spread_percent() const;

  /// Two samples that enclose their distribution's median with a chance of at least 95%. Fewer than
  /// six cannot.
  [[nodiscard]] std::optional<Interval> median_interval() const;

 private:
  [[nodiscard]] const std::vector<double>& sorted() const;

  std::vector<double> times_ns_;
  mutable std::vector<double> sorted_ns_;  ///< Out of date if it is shorter.
  double total_ns_ = 0;
  size_t next_look_ = 0;
};

/// A 95% interval of the median of `all`, which is the rounds' samples together. It is widened to
/// Student's interval for the rounds' medians, since samples of one round share its luck.
std::optional<Interval> interval_over_rounds(const Samples& all,
                                             const std::vector<double>& round_medians_ns);

}  // namespace pqbench
