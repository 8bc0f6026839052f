#include "harness/measure/sweep.hpp"

#include <fmt/format.h>

#include "harness/measure/bench.hpp"
#include "harness/worker/worker.hpp"

namespace pqbench {

bool run_configurations(std::span<const Configuration> configurations, const Settings& settings,
                        Purpose purpose, const std::function<void(const Json& row)>& on_row,
                        const Peaks& peaks) {
  Benches benches(settings, peaks);
  const auto run = [&](size_t index) {
    const Configuration& configuration = configurations[index];
    return make_row(configuration, settings, benches.of(configuration).run(configuration, purpose));
  };
  const auto on_failure = [&](size_t index, const std::string& reason) {
    on_row(make_row(configurations[index], settings, {.status = Status::failed, .reason = reason}));
  };
  return run_in_worker({configurations.size(), run,
                        [&](size_t /*index*/, const Json& row) { on_row(row); }, on_failure},
                       settings.hang_limit_s);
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
