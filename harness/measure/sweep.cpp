#include "harness/measure/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/measure/bench.hpp"
#include "harness/results/rounds.hpp"
#include "harness/worker/worker.hpp"

namespace pqbench {
namespace {

/// So many configurations take their rounds in turn. A row is saved only after its last round, so
/// this bounds what an interruption loses.
constexpr size_t group_size = 64;

struct Turn {
  size_t configuration;
  size_t round;
};

Turn turn_at(size_t task, size_t configurations, size_t rounds) {
  const size_t first = task / (group_size * rounds) * group_size;
  const size_t size = std::min(group_size, configurations - first);
  const size_t within = task - first * rounds;
  return {first + within % size, within / size};
}

}  // namespace

bool run_configurations(std::span<const Configuration> configurations, const Settings& settings,
                        Purpose purpose, const std::function<void(const Json& row)>& on_row,
                        const Peaks& peaks) {
  const size_t rounds = purpose == Purpose::measure ? settings.rounds : 1;
  Benches benches(settings, peaks);
  // The parent and the worker each keep their own, and a new worker starts with the parent's.
  std::map<size_t, Rounds> unfinished;
  const auto keep = [&](size_t task, const Json& round, const auto& on_finished) {
    const Turn turn = turn_at(task, configurations.size(), rounds);
    Rounds& so_far = unfinished[turn.configuration];
    if (so_far.wants_more()) {
      so_far.add(round);
    }
    if (turn.round + 1 == rounds) {
      on_finished(unfinished.extract(turn.configuration).mapped());
    }
  };
  const auto run = [&](size_t task) {
    const auto [index, round] = turn_at(task, configurations.size(), rounds);
    const Configuration& configuration = configurations[index];
    Json result;
    if (unfinished[index].wants_more()) {
      result = make_round(
          configuration, settings,
          benches.of(configuration).run(configuration, round == 0 ? purpose : Purpose::repeat));
    }
    keep(task, result, [](const Rounds& /*finished*/) {});
    return result;
  };
  const auto on_result = [&](size_t task, const Json& round) {
    keep(task, round, [&](const Rounds& finished) { on_row(finished.row(settings)); });
  };
  const auto on_failure = [&](size_t task, const std::string& reason) {
    const size_t index = turn_at(task, configurations.size(), rounds).configuration;
    on_result(task, make_round(configurations[index], settings,
                               {.status = Status::failed, .reason = reason}));
  };
  const bool completed = run_in_worker({configurations.size() * rounds, run, on_result, on_failure},
                                       settings.hang_limit_s);
  // A fault needs no further round, so an interruption does not lose it.
  for (const auto& [index, so_far] : unfinished) {
    if (so_far.is_spoiled()) {
      on_row(so_far.row(settings));
    }
  }
  return completed;
}

Tally::Tally(const Json& rows) {
  for (const Json& row : rows) {
    add(row["status"]);
  }
}

size_t Tally::count(Status status) const {
  const auto found = counts_.find(status_name(status));
  return found == counts_.end() ? 0 : found->second;
}

Exit Tally::exit_code(bool completed) const {
  if (count(Status::incorrect) > 0) {
    return Exit::incorrect;
  }
  if (!completed) {
    return Exit::interrupted;
  }
  if (count(Status::failed) > 0) {
    return Exit::device;
  }
  return count(Status::ok) > 0 ? Exit::ok : Exit::usage;
}

std::string Tally::summary() const {
  std::string text = fmt::format("{} ok", count(Status::ok));
  for (const Status status : {Status::incorrect, Status::failed, Status::unsupported}) {
    text += count(status) > 0 ? fmt::format(", {} {}", count(status), status_name(status)) : "";
  }
  return text;
}

}  // namespace pqbench
