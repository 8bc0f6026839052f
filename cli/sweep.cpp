#include "harness/measure/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "cli/table.hpp"
#include "harness/results/result_file.hpp"
#include "harness/results/resume.hpp"

namespace pqbench::cli {
namespace {

Request read_request(const Arguments& arguments) {
  const bool has_axis =
      std::ranges::any_of(arguments.flags, [](const auto& flag) { return is_axis(flag.first); });
  return make_request(arguments.config || has_axis ? arguments.config : "quick", arguments.flags);
}

/// What --resume would go on from, if -o names it.
std::optional<Json> earlier_run(const Arguments& arguments) {
  return arguments.resume && arguments.output ? read_earlier_run(*arguments.output) : std::nullopt;
}

Exit print_configurations(const Arguments& arguments, const Request& request,
                          const std::optional<Shard>& shard) {
  // A named back end need not be here, nor an earlier run's: a login node may prepare a cluster's
  // sweep.
  const std::optional<Json> earlier = earlier_run(arguments);
  std::optional<Backend> named = request.settings.backend;
  named = earlier && !named ? default_backend_of(*earlier) : named;
  const Machine machine = named ? Machine{*named, earlier ? (*earlier)["device"] : Json::object()}
                                : announce_machine(request.settings);
  const std::vector<Configuration> whole =
      announce_selection(request, machine.backend, gpu_memory_of(machine.device));
  if (earlier) {
    check_resumable_elsewhere(*arguments.output, *earlier, request.settings, whole, shard);
  }
  std::vector<Json> rows;
  for (const Configuration& configuration : shard.value_or(Shard{}).take(whole)) {
    rows.push_back(configuration_fields(configuration));
  }
  drop_own_name(rows);
  print(format_table(rows));
  notice(fmt::format("{} configurations; nothing was run", rows.size()));
  return Exit::ok;
}

std::string result_path(const Arguments& arguments, const Json& document) {
  if (arguments.resume && arguments.output == "-") {
    throw UsageError("--resume needs a result file: `-o -` keeps none");
  }
  if (arguments.output) {
    return *arguments.output;
  }
  return arguments.resume ? find_unfinished_result(document)
                          : default_result_path(shard_of(document));
}

/// --resume outranks --force, so that adding it to any command loses nothing.
IfExists if_exists(const Arguments& arguments) {
  if (arguments.resume) {
    return IfExists::resume;
  }
  return arguments.force ? IfExists::overwrite : IfExists::refuse;
}

std::string outcome(const Json& row) {
  if (row["ops_per_s"].is_null()) {
    return row["status"];
  }
  return format_rate(row["ops_per_s"]) + " ops/s";
}

/// Adds a row for each configuration that has none. False if interrupted.
bool measure(const std::vector<Configuration>& configurations, const Settings& settings,
             const Peaks& peaks, const std::optional<ResultFile>& file, Json& rows) {
  const std::vector<Configuration> remaining = without_rows(configurations, rows);
  const size_t kept = rows.size();
  if (kept > 0) {
    notice(
        fmt::format("resuming: {} rows are kept, and {} are left to run", kept, remaining.size()));
  }
  const Progress progress;
  if (!remaining.empty()) {
    progress.show(0, remaining.size(), "");
  }
  const bool completed = run_configurations(
      remaining, settings, Purpose::measure,
      [&](const Json& row) {
        rows.push_back(row);
        if (file) {
          file->add_row(row);
        }
        progress.show(rows.size() - kept, remaining.size(),
                      describe_row(row) + ": " + outcome(row));
      },
      peaks);
  if (kept > 0) {
    sort_rows(rows, configurations);
  }
  return completed;
}

}  // namespace

Exit sweep(const Arguments& arguments) {
  Request request = read_request(arguments);
  const auto shard = arguments.shard ? std::optional(Shard::parse(*arguments.shard)) : std::nullopt;
  const Shard part = shard.value_or(Shard{});
  if (arguments.dry_run) {
    return print_configurations(arguments, request, shard);
  }
  const Machine machine = announce_machine(request.settings, Survey::full);
  std::vector<Configuration> whole =
      announce_selection(request, machine.backend, gpu_memory_of(machine.device));
  announce_tuning(whole, request.settings, machine);

  Json document = start_document(arguments.argv, request.settings, whole, shard, machine.device);
  const std::string path = result_path(arguments, document);
  std::optional<ResultFile> file;
  if (path != "-") {
    file.emplace(path, if_exists(arguments), document);
  }

  // A resumed run keeps the peaks that it started with.
  const Peaks peaks = peaks_of(document["device"]);
  announce_unsliced_grids(whole, request.settings, machine);

  Json& rows = document["results"];
  bool completed = false;
  try {
    completed = measure(part.take(whole), request.settings, peaks, file, rows);
    document["run"]["completed"] = completed;
    if (file) {
      file->finish(document);
    }
  } catch (const UsageError& error) {
    // The disk refused: what was measured is still shown, and a wrong output still counts most.
    print(format_results(rows));
    notice(error.what());
    return Tally(rows).count(Status::incorrect) > 0 ? Exit::incorrect : Exit::usage;
  }

  print(file ? format_results(rows) : document_text(document));
  std::ignore = std::fflush(stdout);
  const Tally tally(rows);
  notice(fmt::format("{}{} on {} ({}){}{}", completed ? "" : "interrupted; ", tally.summary(),
                     machine.device["name"].get<std::string>(), backend_name(machine.backend),
                     file ? "; wrote " + path : "",
                     file && !completed ? "; --resume runs the rest" : ""));
  const Exit code = tally.exit_code(completed);
  if (file && completed && part.count == 1 && tally.count(Status::ok) > 0) {
    print_summary(path);
  }
  if (code == Exit::usage && part.count > 1) {
    return Exit::ok;  // The rows that can run may all be in other shards: `merge` judges the whole.
  }
  if (code == Exit::usage) {
    notice("none of the selected configurations can run here");
  }
  return code;
}

}  // namespace pqbench::cli
