#include "harness/tune/search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/errors.hpp"
#include "harness/tune/space.hpp"

namespace pqbench {
namespace {

/// A knob is left alone for less, and a winner is not worth keeping for less.
constexpr double least_step = 1.005;
constexpr double least_gain = 1.01;

/// A variant this much slower than the fastest is not worth tuning.
constexpr double most_lag = 1.25;

/// A winner's slowest round must beat the rules' fastest. Of two equals, that happens once in 924.
constexpr size_t contest_rounds = 6;

/// A contest's rounds for up to three candidates, its full check, and the trial that came before
/// it.
constexpr double rounds_in_reserve = 3 * contest_rounds + 8;

}  // namespace

Search::Search(Goal goal, Trials& trials, DeviceModel& start, double deadline_s)
    : goal_(std::move(goal)), trials_(trials), start_(start), deadline_s_(deadline_s) {}

void Search::step() {
  bool has_gained = true;
  if (std::exchange(has_started_, true)) {
    has_gained = improve(contenders_.front().best);
  } else {
    survey();
  }
  if (has_gained && !contenders_.empty()) {
    hold_contest(contenders_.front());
  }
  if (ran_out_of_time_) {
    contenders_.clear();
  } else if (!has_gained) {
    contenders_.pop_front();
  }
}

void Search::survey() {
  // The other variants may take a third of the time, so that some is left for the schedules.
  const double end_s = std::lerp(trials_.now_s(), deadline_s_, 1.0 / 3);
  for (size_t i = 0; i < goal_.variants.size(); ++i) {
    const bool is_default = i < goal_.default_count;
    ran_out_of_time_ |= trials_.now_s() >= deadline_s_;
    if (ran_out_of_time_ ||
        (!is_default && (!baseline_ || !has_time() || trials_.now_s() > end_s))) {
      break;
    }
    Configuration candidate = goal_.variants[i];
    try {
      candidate.tuned = schedule_by_rules(candidate, start_);
    } catch (const Unsupported&) {
      continue;
    }
    // The first also pays for the inputs and the known answers, which no later run does.
    if (!baseline_ && !trials_.time_ns(candidate, Purpose::measure)) {
      continue;
    }
    const double start_s = trials_.now_s();
    const std::optional<double> time_ns = try_out(candidate);
    if (!time_ns) {
      continue;
    }
    contenders_.push_back({{candidate, *time_ns}, candidate});
    if (is_default && (!baseline_ || *time_ns < baseline_->time_ns)) {
      baseline_ = contenders_.back().best;
      round_s_ = trials_.now_s() - start_s;
    }
  }
  std::ranges::stable_sort(contenders_, {}, [](const Contender& one) { return one.best.time_ns; });
  while (!contenders_.empty() &&
         contenders_.back().best.time_ns > most_lag * contenders_.front().best.time_ns) {
    contenders_.pop_back();
  }
}

bool Search::improve(Timed& best) {
  const Configuration before = best.candidate;
  for (size_t knob = 0; knob < knob_count(before) && has_time(); ++knob) {
    turn(knob, best);
  }
  return best.candidate != before;
}

void Search::turn(size_t knob, Timed& best) {
  for (const std::string& schedule : alternatives(best.candidate, knob, trials_.device())) {
    if (!has_time()) {
      return;
    }
    Configuration candidate = best.candidate;
    candidate.tuned = schedule;
    if (try_out(candidate).value_or(INFINITY) * least_step >= best.time_ns) {
      continue;
    }
    // That may have been luck, or the GPU may have sped up. So both are timed once more.
    best.time_ns = trials_.time_ns(best.candidate, Purpose::trial).value_or(INFINITY);
    const double again_ns = trials_.time_ns(candidate, Purpose::trial).value_or(INFINITY);
    if (again_ns * least_step < best.time_ns) {
      best = {candidate, again_ns};
    }
  }
  // A time that was lucky, or has gone stale, would hide the next knob's gains.
  best.time_ns = trials_.time_ns(best.candidate, Purpose::trial).value_or(INFINITY);
}

void Search::hold_contest(const Contender& contender) {
  std::vector<Configuration> entrants{contender.best.candidate, baseline_->candidate};
  if (entrants[0] == entrants[1] || !trials_.time_ns(entrants[0], Purpose::measure)) {
    return;
  }
  if (std::ranges::count(entrants, contender.by_rules) == 0) {
    entrants.push_back(contender.by_rules);
  }
  std::vector<Samples> rounds(entrants.size());
  const Samples& own = rounds[0];
  for (size_t round = 0; round < contest_rounds; ++round) {
    for (size_t turn = 0; turn < entrants.size(); ++turn) {
      const size_t i = round % 2 == 0 ? turn : entrants.size() - 1 - turn;
      const std::optional<double> time_ns = trials_.time_ns(entrants[i], Purpose::repeat);
      if (!time_ns) {
        return;
      }
      rounds[i].add(*time_ns);
    }
    if (std::any_of(rounds.begin() + 1, rounds.end(), [&](const Samples& rival) {
          return own.quantile_ns(1) >= rival.quantile_ns(0);
        })) {
      return;
    }
  }
  const bool is_ahead = std::all_of(rounds.begin() + 1, rounds.end(), [&](const Samples& rival) {
    return own.median_ns() * least_gain <= rival.median_ns();
  });
  const double gain = rounds[1].median_ns() / own.median_ns();
  if (is_ahead && (!winner_ || gain > baseline_->time_ns / winner_->time_ns)) {
    winner_ = Timed{entrants[0], own.median_ns()};
    baseline_->time_ns = rounds[1].median_ns();
  }
}

bool Search::has_time() {
  ran_out_of_time_ |= trials_.now_s() + rounds_in_reserve * round_s_ >= deadline_s_;
  return !ran_out_of_time_;
}

std::optional<double> Search::try_out(const Configuration& candidate) {
  ++tried_;
  return trials_.time_ns(candidate, Purpose::trial);
}

}  // namespace pqbench
