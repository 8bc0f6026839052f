#include "harness/check/file_check.hpp"

#include <fmt/format.h>

#include "base/errors.hpp"
#include "harness/measure/bench.hpp"
#include "harness/worker/worker.hpp"

namespace pqbench {
namespace {

/// One configuration on the cases of one suite that can test it.
struct Task {
  size_t suite;
  const Configuration* configuration;
  std::vector<size_t> cases;
};

/// Gives [case, what was wrong] for each case that fails.
Json run_cases(Bench& bench, const SuiteRun& suite, const Task& task) {
  const Workload& workload = *task.configuration->implementation->workload;
  Json failures = Json::array();
  std::vector<Record> records;
  std::vector<size_t> replayed;
  for (const size_t index : task.cases) {
    const Trial& trial = suite.trial(index);
    if (trial.judge == Trial::Judge::implementations) {
      replayed.push_back(index);
      records.push_back(trial.inputs_for(workload));
    } else if (!trial.remark.empty()) {
      failures.push_back({index, trial.remark});
    }
  }
  const auto verdicts = bench.replay_records(*task.configuration, records);
  for (size_t i = 0; i < verdicts.size(); ++i) {
    if (const auto& verdict = verdicts[i]) {
      failures.push_back({replayed[i], *verdict});
    }
  }
  return failures;
}

}  // namespace

std::vector<SuiteRun> start_suites(const std::vector<Suite>& suites,
                                   std::span<const Implementation* const> selected) {
  std::set<std::string> schemes;
  for (const Implementation* implementation : selected) {
    schemes.insert(implementation->spec().scheme);
  }
  std::vector<SuiteRun> runs;
  runs.reserve(suites.size());
  for (const Suite& suite : suites) {
    runs.emplace_back(suite, schemes);
  }
  return runs;
}

FileReport check_files(std::vector<SuiteRun>& runs, std::span<const Configuration> configurations,
                       const Settings& settings,
                       const std::function<void(size_t, size_t, const std::string&)>& on_progress) {
  std::vector<Task> tasks;
  for (size_t suite = 0; suite < runs.size(); ++suite) {
    for (const Configuration& configuration : configurations) {
      std::vector<size_t> cases = runs[suite].cases_for(*configuration.implementation->workload);
      if (!cases.empty()) {
        tasks.push_back({suite, &configuration, std::move(cases)});
      }
    }
  }
  if (tasks.empty()) {
    throw UsageError("no case in these files tests the selected schemes and operations");
  }

  FileReport report;
  report.configurations = tasks.size();
  const auto record = [&](size_t index, Status status, const Json& detail) {
    const Task& task = tasks[index];
    SuiteRun& suite = runs[task.suite];
    const Implementation& implementation = *task.configuration->implementation;
    const std::string what = describe(implementation);
    if (status == Status::unsupported) {
      suite.note_unsupported(fmt::format("unsupported: {}: {}", what, detail.get<std::string>()));
    } else {
      suite.note_run(implementation.spec().op, task.cases);
      for (const Json& failure : detail) {
        const bool on_host =
            status != Status::failed && suite.trial(failure[0]).judge == Trial::Judge::host;
        suite.note_failure(failure[0], fmt::format("{} ({})", failure[1].get<std::string>(),
                                                   on_host ? "decided on the host" : what));
      }
    }
    report.tally.add(status_name(status));
    on_progress(++report.configurations_done, tasks.size(), what);
  };

  Benches benches(settings);
  const auto run = [&](size_t index) -> Json {
    const Task& task = tasks[index];
    try {
      return run_cases(benches.of(*task.configuration), runs[task.suite], task);
    } catch (const Unsupported& error) {
      return error.what();
    }
  };
  const auto on_result = [&](size_t index, const Json& result) {
    const Status if_run = result.empty() ? Status::ok : Status::incorrect;
    record(index, result.is_string() ? Status::unsupported : if_run, result);
  };
  const auto on_failure = [&](size_t index, const std::string& reason) {
    Json failures = Json::array();
    for (const size_t failed : tasks[index].cases) {
      failures.push_back({failed, reason});
    }
    record(index, Status::failed, failures);
  };
  report.completed =
      run_in_worker({tasks.size(), run, on_result, on_failure}, settings.hang_limit_s);
  for (const SuiteRun& suite : runs) {
    report.suites.push_back(suite.report(report.completed));
  }
  return report;
}

}  // namespace pqbench
