#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "cli/commands.hpp"
#include "cli/file_verdict.hpp"
#include "cli/progress.hpp"
#include "cli/table.hpp"
#include "harness/measure/bench.hpp"

namespace pqbench::cli {
namespace {

/// Large files take seconds to read. The worker's own handlers replace this one when it starts.
void say_so_if_stopped_early() {
  const auto stop = [](int /*number*/) {
    constexpr std::string_view message = "pqbench: interrupted before anything was checked\n";
    std::ignore = write(STDERR_FILENO, message.data(), message.size());
    _exit(static_cast<int>(Exit::interrupted));
  };
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(number, stop) == SIG_IGN) {
      std::ignore = std::signal(number, SIG_IGN);
    }
  }
}

std::set<Backend> backends_of(const std::vector<Configuration>& configurations) {
  std::set<Backend> backends;
  for (const Configuration& configuration : configurations) {
    backends.insert(configuration.implementation->backend);
  }
  return backends;
}

/// "cuda back end", or with a plug-in on the host "cuda and cpu back ends".
std::string name_backends(const std::vector<Configuration>& configurations) {
  const std::set<Backend> backends = backends_of(configurations);
  const char* first = backend_name(*backends.begin());
  return backends.size() == 1
             ? fmt::format("{} back end", first)
             : fmt::format("{} and {} back ends", first, backend_name(*backends.rbegin()));
}

/// Opens the verdict with how far the run got, of `total` configurations.
void print_json(const std::vector<Configuration>& configurations, size_t done, size_t total,
                const Json& verdict) {
  Json whole{{"backends", Json::array()},
             {"completed", done == total},
             {"configurations", total},
             {"configurations_done", done}};
  for (const Backend backend : backends_of(configurations)) {
    whole["backends"].push_back(backend_name(backend));
  }
  whole.update(verdict);
  print(whole.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

/// A line for each scheme: how many of its configurations passed, and what they were run on.
Exit verify_built_in(const std::vector<Configuration>& configurations, const Settings& settings,
                     bool as_json) {
  std::vector<Json> table;
  std::vector<std::string> problems;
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
      problems.push_back(fmt::format("{}: {}: {}", row["status"].get<std::string>(),
                                     describe_row(row), row["reason"].get<std::string>()));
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
  const size_t passed = tally.count(Status::ok);
  if (as_json) {
    for (Json& row : table) {
      row["known_answers"] = Json(row["known answers"]);
      row["other_cases"] = Json(row["other cases"]);
      row.erase("known answers");
      row.erase("other cases");
    }
    print_json(configurations, done, configurations.size(),
               {{"passed", passed}, {"schemes", table}, {"problems", problems}});
    return tally.exit_code(completed);
  }
  std::string text = format_table(table) + "\n";
  for (const std::string& problem : problems) {
    text += printable(problem) + "\n";
  }
  text += completed ? fmt::format("{} of {} configurations passed", passed, done)
                    : fmt::format("interrupted after {} of {} configurations", done,
                                  configurations.size());
  print(fmt::format("{} on the {} ({})\n", text, name_backends(configurations), tally.summary()));
  return tally.exit_code(completed);
}

/// Gives every message, and ends the command with the last.
[[noreturn]] void refuse(const std::vector<std::string>& messages) {
  std::for_each(messages.begin(), messages.end() - 1, notice);
  throw UsageError(messages.back());
}

VectorFiles read_and_announce(const std::vector<std::string>& paths) {
  VectorFiles files = read_vector_files(paths);
  const std::set<std::string> refusals(files.refusals.begin(), files.refusals.end());
  for (const VectorFiles::Unread& unread : files.unread) {
    if (!refusals.contains(unread.message) || !files.damage.empty()) {
      notice("not read: " + unread.message);
    }
  }
  if (!files.damage.empty()) {
    refuse(files.damage);
  }
  if (files.suites.empty() && !paths.empty()) {
    refuse(files.refusals);
  }
  std::ranges::for_each(files.refusals, notice);
  if (const auto annotations = describe_annotations(files.suites)) {
    notice(*annotations);
  }
  return files;
}

Exit verify_files(const VectorFiles& files, std::vector<SuiteRun>& runs,
                  const std::vector<Configuration>& configurations, const Settings& settings,
                  bool as_json) {
  const FileReport report = [&] {
    const Progress progress;
    return check_files(runs, configurations, settings,
                       [&](size_t done, size_t total, const std::string& latest) {
                         progress.show(done, total, latest);
                       });
  }();
  if (as_json) {
    print_json(configurations, report.configurations_done, report.configurations,
               file_verdict_as_json(report, files));
  } else {
    print(format_file_verdict(report, files, name_backends(configurations)));
  }
  // The user asked for each path, so one that gave nothing is no pass.
  const Exit code = report.tally.exit_code(report.completed);
  return code == Exit::ok && !files.refusals.empty() ? Exit::usage : code;
}

}  // namespace

Exit verify(const Arguments& arguments) {
  say_so_if_stopped_early();
  Request request = make_request(std::nullopt, arguments.flags);
  const VectorFiles files = read_and_announce(arguments.files);
  if (!files.suites.empty() && request.selections.front().amounts.erase("batch") > 0) {
    notice("--batch does not apply to files: a file's cases are the batch");
  }
  if (Selection& selection = request.selections.front();
      !files.suites.empty() && !selection.message_bytes.empty()) {
    selection.message_bytes.clear();
    selection.mentions.erase(message_axis.name);
    notice("--message-bytes does not apply to files: their cases have their own messages");
  }
  const Machine machine = announce_machine(request.settings);
  Chooser chooser{run_selector(machine.backend), Omitted::everything};
  std::vector<SuiteRun> runs =
      start_suites(files.suites, chooser.select(request.selections.front(), chooser.omitted));
  if (!runs.empty()) {
    chooser.has_cases = [&runs](const Implementation& implementation) {
      return std::ranges::any_of(runs, [&](const SuiteRun& run) {
        return !run.cases_for(*implementation.workload).empty();
      });
    };
  }
  announce_omissions(request, chooser);
  const auto configurations = expand(request, machine.backend, Omitted::everything);
  return arguments.files.empty()
             ? verify_built_in(configurations, request.settings, arguments.json)
             : verify_files(files, runs, configurations, request.settings, arguments.json);
}

}  // namespace pqbench::cli
