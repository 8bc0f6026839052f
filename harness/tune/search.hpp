// The search for the fastest way to run one workload at one batch. It knows no process and no file.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "harness/measure/bench.hpp"

namespace pqbench {

/// The implementations that may compete. Those that a sweep would run come first.
struct Goal {
  std::vector<Configuration> variants;
  size_t default_count = 0;
};

/// All that a search needs of a machine.
class Trials {
 public:
  Trials() = default;
  Trials(const Trials&) = delete;
  Trials& operator=(const Trials&) = delete;
  virtual ~Trials() = default;

  /// The median of some checked runs. Empty if the candidate cannot run, or is wrong.
  virtual std::optional<double> time_ns(const Configuration& candidate, Purpose purpose) = 0;
  virtual DeviceModel& device() = 0;
  [[nodiscard]] virtual double now_s() const = 0;
};

struct Timed {
  Configuration candidate;  ///< Its `tuned` schedule is always set.
  double time_ns;
};

/// It times every variant by the rules. Then, from the fastest down, it turns one knob of a
/// variant's schedule at a time, until none gains or the time is up.
class Search {
 public:
  /// It starts from what the rules choose for `start`.
  Search(Goal goal, Trials& trials, DeviceModel& start, double deadline_s);

  /// One pass over the variants or the knobs, and a contest if it found a gain.
  void step();

  [[nodiscard]] bool is_done() const { return has_started_ && contenders_.empty(); }
  [[nodiscard]] bool ran_out_of_time() const { return ran_out_of_time_; }
  [[nodiscard]] size_t candidates_tried() const { return tried_; }

  /// The fastest default variant, by the rules. With a winner, both times are from their contest.
  [[nodiscard]] const std::optional<Timed>& baseline() const { return baseline_; }
  [[nodiscard]] const std::optional<Timed>& winner() const { return winner_; }

 private:
  struct Contender {
    Timed best;
    Configuration by_rules;
  };

  void survey();
  bool improve(Timed& best);
  void turn(size_t knob, Timed& best);
  void hold_contest(const Contender& contender);
  bool has_time();
  std::optional<double> try_out(const Configuration& candidate);

  Goal goal_;
  Trials& trials_;
  DeviceModel& start_;
  double deadline_s_;
  double round_s_ = 0;  ///< What it takes to load a batch and sample it.
  bool has_started_ = false;
  bool ran_out_of_time_ = false;
  size_t tried_ = 0;
  std::deque<Contender> contenders_;
  std::optional<Timed> baseline_;
  std::optional<Timed> winner_;
};

}  // namespace pqbench
