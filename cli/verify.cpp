#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "cli/table.hpp"
#include "harness/check/file_check.hpp"
#include "harness/measure/bench.hpp"

namespace pqbench::cli {
namespace {

constexpr size_t problems_shown = 10;

/// "cuda back end", or with a plug-in on the host "cuda and cpu back ends".
std::string backends_of(const std::vector<Configuration>& configurations) {
  std::set<Backend> backends;
  for (const Configuration& configuration : configurations) {
    backends.insert(configuration.implementation->backend);
  }
  const char* first = backend_name(*backends.begin());
  return backends.size() == 1
             ? fmt::format("{} back end", first)
             : fmt::format("{} and {} back ends", first, backend_name(*backends.rbegin()));
}

/// A line for each scheme: how many of its configurations passed, and what they were run on.
Exit verify_built_in(const std::vector<Configuration>& configurations, const Settings& settings) {
  std::vector<Json> table;
  std::string problems;
  Tally tally;
  size_t done = 0;
  const auto add_row = [&](const Json& row) {
    if (table.empty() || table.back()["scheme"] != row["scheme"]) {
      table.push_back({{"scheme", row["scheme"]},
                       {"configurations", 0},
                       {"passed", 0},
                       {"known answers", 0},
                       {"other cases", 0}});
    }
    const auto add = [&](const char* column, size_t count) {
      table.back()[column] = table.back()[column].get<size_t>() + count;
    };
    add("configurations", 1);
    tally.add(row["status"]);
    if (row["status"] == status_name(Status::ok)) {
      add("passed", 1);
      add("known answers", known_answers_replayed(*configurations[done].implementation));
      add("other cases", row["items_verified"]);
    } else {
      problems += fmt::format("{}: {}: {}\n", row["status"].get<std::string>(), describe_row(row),
                              row["reason"].get<std::string>());
    }
  };
  const bool completed = [&] {
    const Progress progress;
    return run_configurations(configurations, settings, Purpose::check, [&](const Json& row) {
      add_row(row);
      progress.show(++done, configurations.size(),
                    describe_row(row) + ": " + row["status"].get<std::string>());
    });
  }();
  fmt::print("{}\n{}{} of {} configurations passed on the {} ({})\n", format_table(table), problems,
             tally.count(Status::ok), configurations.size(), backends_of(configurations),
             tally.summary());
  return tally.exit_code(completed);
}

std::string format_problems(const SuiteReport& suite) {
  std::string text;
  for (size_t i = 0; i < std::min(suite.problems.size(), problems_shown); ++i) {
    text += fmt::format("{}: {}\n", suite.file, suite.problems[i]);
  }
  if (suite.problems.size() > problems_shown) {
    text += fmt::format("{}: and {} more\n", suite.file, suite.problems.size() - problems_shown);
  }
  return text;
}

Exit verify_files(const std::vector<Suite>& suites,
                  const std::vector<Configuration>& configurations, const Settings& settings) {
  const FileReport report = [&] {
    const Progress progress;
    return check_files(suites, configurations, settings,
                       [&](size_t done, size_t total, const std::string& latest) {
                         progress.show(done, total, latest);
                       });
  }();
  std::vector<Json> table;
  std::string problems;
  SuiteReport total;
  for (const SuiteReport& suite : report.suites) {
    table.push_back({{"file", suite.file},
                     {"scheme", or_null(suite.scheme)},
                     {"configurations", suite.configurations},
                     {"cases", suite.tested},
                     {"passed", suite.passed}});
    problems += format_problems(suite);
    total.cases += suite.cases;
    total.tested += suite.tested;
    total.passed += suite.passed;
  }
  const size_t untested = total.cases - total.tested;
  fmt::print("{}\n{}{} of {} cases passed on the {}{}{}\n", format_table(table), problems,
             total.passed, total.tested, backends_of(configurations),
             untested == 0 ? "" : fmt::format("; {} more were not run", untested),
             report.completed ? "" : " (interrupted)");
  return report.tally.exit_code(report.completed);
}

}  // namespace

Exit verify(const Arguments& arguments) {
  Request request = make_request(std::nullopt, arguments.flags);
  const std::vector<Suite> suites = read_vector_files(arguments.files);
  if (!suites.empty() && request.selections.front().amounts.erase("batch") > 0) {
    notice("--batch does not apply to files: a file's cases are the batch");
  }
  const Machine machine = announce_machine(request.settings);
  const auto configurations = expand(request, machine.backend, Omitted::everything);
  return arguments.files.empty() ? verify_built_in(configurations, request.settings)
                                 : verify_files(suites, configurations, request.settings);
}

}  // namespace pqbench::cli
