#include "harness/measure/samples.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace pqbench {
namespace {

double mean(const std::vector<double>& values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

double standard_deviation(const std::vector<double>& values) {
  const double middle = mean(values);
  double squares = 0;
  for (const double value : values) {
    squares += (value - middle) * (value - middle);
  }
  return std::sqrt(squares / static_cast<double>(values.size() - 1));
}

/// The 97.5th percentile of Student's t. Past the table, Fisher's expansion is within 0.3%.
double student_t(size_t degrees) {
  constexpr std::array table{12.706, 4.303, 3.182, 2.776, 2.571, 2.447};
  const auto n = static_cast<double>(degrees);
  return degrees <= table.size() ? table[degrees - 1] : 1.96 + 2.372 / n + 2.822 / (n * n);
}

}  // namespace

void Samples::add(double elapsed_ns) {
  times_ns_.push_back(elapsed_ns);
  total_ns_ += elapsed_ns;
}

bool Samples::are_enough(const StoppingRule& rule, double wall_s) {
  if (count() == 0) {
    return false;
  }
  if (wall_s >= rule.timeout_s) {
    return true;
  }
  if (count() < std::max(rule.min_samples, next_look_) || total_ns_ / 1e9 < rule.min_time_s) {
    return false;
  }
  next_look_ = count() + count() / 10;
  return spread_percent() <= rule.max_noise_percent;
}

const std::vector<double>& Samples::sorted() const {
  if (sorted_ns_.size() != count()) {
    sorted_ns_ = times_ns_;
    std::ranges::sort(sorted_ns_);
  }
  return sorted_ns_;
}

double Samples::quantile_ns(double fraction) const {
  const double position = fraction * static_cast<double>(count() - 1);
  const auto below = static_cast<size_t>(position);
  return std::lerp(sorted().at(below), sorted()[std::min(below + 1, count() - 1)],
                   position - std::floor(position));
}

std::optional<double> Samples::noise_percent() const {
  if (count() < 2 || total_ns_ <= 0) {
    return std::nullopt;
  }
  return 100 * standard_deviation(times_ns_) / mean(times_ns_);
}

double Samples::spread_percent() const {
  constexpr double normal_interquartile_range = 1.349;
  return 100 * (quantile_ns(0.75) - quantile_ns(0.25)) / normal_interquartile_range /
         std::max(median_ns(), 1.0);
}

/// How many samples lie below the median is binomial. Each end leaves out a tail of at most 2.5%.
std::optional<Interval> Samples::median_interval() const {
  const auto n = static_cast<double>(count());
  size_t rank = 0;
  double log_chance = -n * std::log(2.0);
  double tail = std::exp(log_chance);
  while (tail <= 0.025) {
    ++rank;
    log_chance += std::log((n + 1) / static_cast<double>(rank) - 1);
    tail += std::exp(log_chance);
  }
  if (rank == 0) {
    return std::nullopt;
  }
  return Interval{sorted()[rank - 1], sorted()[count() - rank]};
}

std::optional<Interval> interval_over_rounds(const Samples& all,
                                             const std::vector<double>& round_medians_ns) {
  const std::optional<Interval> within = all.median_interval();
  const size_t rounds = round_medians_ns.size();
  if (rounds < 2) {
    return within;
  }
  // In logarithms, so that a wide interval still holds only positive times.
  std::vector<double> logs(rounds);
  std::ranges::transform(round_medians_ns, logs.begin(),
                         [](double ns) { return std::log(std::max(ns, 1.0)); });
  const double factor = std::exp(student_t(rounds - 1) * standard_deviation(logs) /
                                 std::sqrt(static_cast<double>(rounds)));
  const double middle_ns = std::exp(mean(logs));
  const Interval between{middle_ns / factor, middle_ns * factor};
  const Interval least = within.value_or(Interval{all.quantile_ns(0), all.quantile_ns(1)});
  return Interval{std::min(between.low_ns, least.low_ns), std::max(between.high_ns, least.high_ns)};
}

}  // namespace pqbench
