#include "harness/tune/tuner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "harness/results/row.hpp"
#include "harness/worker/worker.hpp"

namespace pqbench {
namespace {

using Clock = std::chrono::steady_clock;

/// A search settles in a few passes for each variant.
constexpr size_t most_steps = 256;

/// Few samples will do, since whatever seems to gain is timed again.
constexpr StoppingRule trial_rule{
    .min_samples = 3, .min_time_s = 0.001, .timeout_s = 0.1, .max_noise_percent = INFINITY};

double in_seconds(Clock::time_point time) {
  return std::chrono::duration<double>(time.time_since_epoch()).count();
}

class BenchTrials final : public Trials {
 public:
  BenchTrials(Bench& bench, Standing& standing) : bench_(bench), standing_(standing) {}

  std::optional<double> time_ns(const Configuration& candidate, Purpose purpose) override {
    if (wrong_.contains(candidate)) {
      return std::nullopt;
    }
    const Measurement measurement = bench_.run(candidate, purpose);
    if (measurement.status == Status::ok) {
      return measurement.samples.median_ns();
    }
    if (measurement.status == Status::incorrect) {
      wrong_.insert(candidate);
      standing_.wrong.push_back(fmt::format("{} with {}: {}", describe(*candidate.implementation),
                                            *candidate.tuned, *measurement.reason));
    } else {
      standing_.unsupported = measurement.reason;
    }
    return std::nullopt;
  }

  DeviceModel& device() override { return bench_.device_model(); }
  [[nodiscard]] double now_s() const override { return in_seconds(Clock::now()); }

 private:
  Bench& bench_;
  Standing& standing_;
  std::set<Configuration> wrong_;
};

// A standing goes from the worker to the parent as JSON.

Json as_json(const std::optional<Timed>& timed, const Goal& goal) {
  if (!timed) {
    return {};
  }
  const auto variant = std::ranges::find(goal.variants, timed->candidate.implementation,
                                         &Configuration::implementation);
  return Json::array({variant - goal.variants.begin(), *timed->candidate.tuned, timed->time_ns});
}

std::optional<Timed> timed_from(const Json& fields, const Goal& goal) {
  if (fields.is_null()) {
    return std::nullopt;
  }
  Timed timed{goal.variants.at(fields[0]), fields[2]};
  timed.candidate.tuned = fields[1].get<std::string>();
  return timed;
}

/// The worker's side: one goal's search at a time.
class Searcher {
 public:
  explicit Searcher(const Tuning& tuning)
      : tuning_(tuning), settings_(tuning.settings), benches_(settings_) {
    settings_.stopping = trial_rule;
    settings_.energy = false;
    if (tuning.start != nullptr) {
      start_.emplace(*tuning.start);
    }
  }

  /// Null if the goal's search is over.
  Json step(size_t index) {
    const Goal& goal = tuning_.goals[index];
    if (index != index_) {
      begin(index);
    }
    if (search_->is_done()) {
      return {};
    }
    search_->step();
    return {{"candidates_tried", search_->candidates_tried()},
            {"baseline", as_json(search_->baseline(), goal)},
            {"winner", as_json(search_->winner(), goal)},
            {"is_done", search_->is_done()},
            {"ran_out_of_time", search_->ran_out_of_time()},
            {"wrong", standing_.wrong},
            {"unsupported", or_null(standing_.unsupported)}};
  }

 private:
  void begin(size_t index) {
    const Goal& goal = tuning_.goals[index];
    index_ = index;
    standing_ = {};
    search_.reset();
    trials_.emplace(benches_.of(goal.variants.front()), standing_);
    const double share = 1.0 / static_cast<double>(tuning_.goals.size() - index);
    search_.emplace(goal, *trials_, start_ ? *start_ : trials_->device(),
                    std::lerp(trials_->now_s(), in_seconds(tuning_.deadline), share));
  }

  const Tuning& tuning_;
  Settings settings_;
  Benches benches_;
  std::optional<GenerationModel> start_;
  std::optional<size_t> index_;
  Standing standing_;
  std::optional<BenchTrials> trials_;
  std::optional<Search> search_;
};

Standing standing_from(const Json& fields, const Goal& goal) {
  const Json& unsupported = fields["unsupported"];
  return {.candidates_tried = fields["candidates_tried"],
          .baseline = timed_from(fields["baseline"], goal),
          .winner = timed_from(fields["winner"], goal),
          .is_done = fields["is_done"],
          .ran_out_of_time = fields["ran_out_of_time"],
          .wrong = fields["wrong"],
          .unsupported =
              unsupported.is_null() ? std::nullopt : std::optional(unsupported.get<std::string>())};
}

bool compete(const Implementation& a, const Implementation& b) {
  // A plug-in that skips the key check has a workload of its own for each method.
  return a.spec().scheme == b.spec().scheme && a.spec().op == b.spec().op &&
         a.spec().keys == b.spec().keys && a.spec().precisions == b.spec().precisions &&
         a.from_host == b.from_host && a.backend == b.backend && a.origin.name == b.origin.name &&
         a.origin.skips_key_check == b.origin.skips_key_check && a.message_bytes == b.message_bytes;
}

void add_variant(Goal& goal, const Implementation& implementation, size_t batch) {
  if (std::ranges::count(goal.variants, &implementation, &Configuration::implementation) == 0) {
    goal.variants.push_back({&implementation, batch, {}, {}});
  }
}

bool has_no_choice(const Goal& goal) {
  const Implementation& first = *goal.variants.front().implementation;
  return goal.variants.size() == 1 && !first.has_schedule() && first.launch_options.empty();
}

}  // namespace

std::vector<Goal> find_goals(const Request& request, Backend backend,
                             std::optional<size_t> gpu_bytes) {
  std::vector<Goal> goals;
  std::map<size_t, std::vector<size_t>> goals_by_batch;
  for (const Configuration& configuration :
       expand(request, backend, Omitted::defaults, gpu_bytes)) {
    if (configuration.has_overrides(request.settings)) {
      throw UsageError("tune chooses grid, block, param, slices and path itself: leave them out");
    }
    std::vector<size_t>& alike = goals_by_batch[configuration.batch];
    auto found = std::ranges::find_if(alike, [&](size_t index) {
      return compete(*goals[index].variants.front().implementation, *configuration.implementation);
    });
    if (found == alike.end()) {
      found = alike.insert(found, goals.size());
      goals.emplace_back();
    }
    goals[*found].variants.push_back(configuration);
  }

  std::set<const Implementation*> admitted;
  for (const Selection& selection : request.selections) {
    const auto all = run_selector(backend)(selection, Omitted::everything);
    admitted.insert(all.begin(), all.end());
  }
  for (Goal& goal : goals) {
    goal.default_count = goal.variants.size();
    const Configuration first = goal.variants.front();
    for (const Implementation* listed : admitted) {
      const Implementation& other =
          first.implementation->message_bytes
              ? *with_messages(listed, first.implementation->message_bytes)
              : *listed;
      if (compete(*first.implementation, other)) {
        add_variant(goal, other, first.batch);
      }
    }
  }
  std::erase_if(goals, has_no_choice);
  return goals;
}

bool run_tuning(const Tuning& tuning, std::vector<Standing>& standings,
                const std::function<void(size_t goal)>& on_step) {
  Searcher searcher(tuning);
  // A new worker starts with the parent's standings, so it leaves a failed goal alone.
  const auto run = [&](size_t task) {
    const size_t goal = task / most_steps;
    return standings[goal].failure ? Json() : searcher.step(goal);
  };
  const auto on_result = [&](size_t task, const Json& fields) {
    if (const size_t goal = task / most_steps; !fields.is_null()) {
      standings[goal] = standing_from(fields, tuning.goals[goal]);
      on_step(goal);
    }
  };
  const auto on_failure = [&](size_t task, const std::string& reason) {
    standings[task / most_steps].failure = reason;
    on_step(task / most_steps);
  };
  return run_in_worker({tuning.goals.size() * most_steps, run, on_result, on_failure},
                       tuning.settings.hang_limit_s);
}

}  // namespace pqbench
