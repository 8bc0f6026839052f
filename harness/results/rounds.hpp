// Joining a configuration's rounds into one row. They are measured in a worker, which may die
// between two of them, so they reach the parent as JSON and are joined there.
#pragma once

#include "harness/results/row.hpp"

namespace pqbench {

/// No clock here is finer.
double whole_ns(double ns);

/// Gives the fields that Rounds fills their places in the row.
void add_empty_times(Json& row, const Settings& settings);

Json make_round(const Configuration& configuration, const Settings& settings,
                const Measurement& measurement);

class Rounds {
 public:
  /// What `make_round` gave. A round that is not `ok` takes the place of those before it.
  void add(const Json& round);

  /// Whether a further round would add anything.
  [[nodiscard]] bool wants_more() const;

  /// Whether a round found it anything but `ok`.
  [[nodiscard]] bool is_spoiled() const;

  [[nodiscard]] Json row(const Settings& settings) const;

 private:
  [[nodiscard]] Json doubts(const Json& row, const Settings& settings) const;

  Json row_;
  Json limit_;
  Samples samples_;
  std::vector<double> medians_ns_;
  bool has_settled_ = true;
  bool has_few_inputs_ = false;
};

}  // namespace pqbench
