#include "harness/check/file_check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "harness/measure/bench.hpp"
#include "harness/worker/worker.hpp"
#include "kat/fit.hpp"

namespace pqbench {
namespace {

/// A suite under the scheme chosen for it, and what has become of each case.
struct OpenSuite {
  const Suite* suite;
  SuiteReport report;
  std::vector<Record> records{};
  std::set<size_t> tested{};
  std::map<size_t, std::string> failures{};  ///< The first for each case.
};

/// One configuration on the cases of one suite that can test it.
struct Task {
  size_t suite;
  const Configuration* configuration;
  std::vector<size_t> cases;
};

/// A key of the wrong length never reaches a kernel: the case passes if it expects a refusal.
std::optional<std::string> judge_wrong_length(const Record& record, const WrongLength& wrong) {
  const auto status = record.find(wrong.field + "_status");
  if (status != record.end() && status->second == Bytes{1}) {
    return std::nullopt;
  }
  return wrong.message;
}

/// Gives [case, what was wrong] for each case that fails.
Json run_cases(Bench& bench, const OpenSuite& open, const Task& task) {
  const Workload& workload = *task.configuration->implementation->workload;
  Json failures = Json::array();
  std::vector<Record> records;
  std::vector<size_t> replayed;
  for (const size_t index : task.cases) {
    const Record& record = open.records[index];
    if (const auto wrong = find_wrong_length(workload.spec.scheme, record)) {
      if (const auto verdict = judge_wrong_length(record, *wrong)) {
        failures.push_back({index, *verdict});
      }
      continue;
    }
    replayed.push_back(index);
    records.push_back(record);
    // A key check gives one key of the two. The other is zeros, and the reference judges it.
    for (const Buffer& buffer : workload.spec.inputs) {
      records.back().emplace(buffer.name, Bytes(buffer.bytes));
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

OpenSuite open_suite(const Suite& suite, const std::set<std::string>& schemes) {
  OpenSuite open{
      &suite,
      {.file = suite.file, .scheme = choose_scheme(suite, schemes), .cases = suite.cases.size()}};
  if (const auto& scheme = open.report.scheme) {
    for (const Case& entry : suite.cases) {
      open.records.push_back(complete_case(*scheme, entry));
    }
  }
  return open;
}

std::vector<size_t> cases_for(const OpenSuite& open, const Workload& workload) {
  std::vector<size_t> cases;
  if (workload.oracle.kat && workload.spec.scheme == open.report.scheme) {
    for (size_t index = 0; index < open.records.size(); ++index) {
      if (can_test(workload, open.suite->cases[index], open.records[index])) {
        cases.push_back(index);
      }
    }
  }
  return cases;
}

SuiteReport close_suite(OpenSuite& open) {
  SuiteReport& report = open.report;
  report.tested = open.tested.size();
  report.passed = report.tested - open.failures.size();
  if (report.scheme && !open.failures.empty()) {
    if (const auto misfit = explain_misfit(*open.suite, *report.scheme)) {
      report.problems.insert(report.problems.begin(), *misfit);
    }
  }
  for (const auto& [index, failure] : open.failures) {
    report.problems.push_back(fmt::format("{}: {}", open.suite->cases[index].label, failure));
  }
  return std::move(report);
}

}  // namespace

FileReport check_files(const std::vector<Suite>& suites,
                       std::span<const Configuration> configurations, const Settings& settings,
                       const std::function<void(size_t, size_t, const std::string&)>& on_progress) {
  std::set<std::string> schemes;
  for (const Configuration& configuration : configurations) {
    schemes.insert(configuration.implementation->spec().scheme);
  }
  std::vector<OpenSuite> open;
  std::vector<Task> tasks;
  for (const Suite& suite : suites) {
    open.push_back(open_suite(suite, schemes));
    for (const Configuration& configuration : configurations) {
      std::vector<size_t> cases = cases_for(open.back(), *configuration.implementation->workload);
      if (!cases.empty()) {
        tasks.push_back({open.size() - 1, &configuration, std::move(cases)});
      }
    }
  }
  if (tasks.empty()) {
    throw UsageError("no case in these files tests the selected schemes and operations");
  }

  FileReport report;
  const auto record = [&](size_t index, Status status, const Json& detail) {
    const Task& task = tasks[index];
    OpenSuite& suite = open[task.suite];
    const std::string what = describe(*task.configuration->implementation);
    if (status == Status::unsupported) {
      suite.report.problems.push_back(
          fmt::format("unsupported: {}: {}", what, detail.get<std::string>()));
    } else {
      ++suite.report.configurations;
      suite.tested.insert(task.cases.begin(), task.cases.end());
      for (const Json& failure : detail) {
        suite.failures.emplace(failure[0],
                               fmt::format("{} ({})", failure[1].get<std::string>(), what));
      }
    }
    report.tally.add(status_name(status));
    on_progress(index + 1, tasks.size(), what);
  };

  Benches benches(settings);
  const auto run = [&](size_t index) -> Json {
    const Task& task = tasks[index];
    try {
      return run_cases(benches.of(*task.configuration), open[task.suite], task);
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
  std::ranges::transform(open, std::back_inserter(report.suites), close_suite);
  return report;
}

}  // namespace pqbench
