#include "harness/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "cli/table.hpp"
#include "harness/result_file.hpp"
#include "kernels/hw/errors.hpp"

namespace pqbench::cli {
namespace {

Request read_request(const Arguments& arguments) {
  const bool has_axis =
      std::ranges::any_of(arguments.flags, [](const auto& flag) { return is_axis(flag.first); });
  return make_request(arguments.config || has_axis ? arguments.config : "quick", arguments.flags);
}

Exit print_plan(const Request& request) {
  // A named back end need not be here: a login node may plan a cluster's sweep.
  const std::optional<Backend> named = request.settings.backend;
  const Backend backend = named ? *named : announce_machine(request.settings).backend;
  std::vector<Json> rows;
  for (const Configuration& configuration : plan(request, backend, Omitted::defaults)) {
    rows.push_back(configuration_fields(configuration));
    rows.back().erase("implementation");
  }
  fmt::print("{}", format_table(rows));
  notice(fmt::format("{} configurations; nothing was run", rows.size()));
  return Exit::ok;
}

std::string outcome(const Json& row) {
  if (row["ops_per_s"].is_null()) {
    return row["status"];
  }
  return format_rate(row["ops_per_s"]) + " ops/s";
}

}  // namespace

Exit sweep(const Arguments& arguments) {
  const Request request = read_request(arguments);
  if (arguments.dry_run) {
    return print_plan(request);
  }
  const Machine machine = announce_machine(request.settings);
  const std::vector<Configuration> configurations =
      plan(request, machine.backend, Omitted::defaults);

  Json document = start_document(arguments.argv, request.settings.seed, machine.device);
  const std::string path = arguments.output ? *arguments.output : default_result_path().string();
  std::optional<ResultFile> file;
  if (path != "-") {
    file.emplace(path, arguments.force, document);
  }

  Json& rows = document["results"];
  Tally tally;
  bool completed = false;
  try {
    {
      const Progress progress;
      progress.show(0, configurations.size(), "");
      completed = run_configurations(configurations, request.settings, Purpose::measure,
                                     [&](const Json& row) {
                                       rows.push_back(row);
                                       tally.add(row["status"]);
                                       if (file) {
                                         file->add_row(row);
                                       }
                                       progress.show(rows.size(), configurations.size(),
                                                     describe_row(row) + ": " + outcome(row));
                                     });
    }
    document["run"]["completed"] = completed;
    if (file) {
      file->finish(document);
    }
  } catch (const UsageError& error) {
    // The disk refused: what was measured is still shown, and a wrong output still counts most.
    fmt::print("{}", format_results(rows));
    notice(error.what());
    return tally.count(Status::incorrect) > 0 ? Exit::incorrect : Exit::usage;
  }

  fmt::print("{}", file ? format_results(rows) : document_text(document));
  std::ignore = std::fflush(stdout);
  notice(fmt::format("{}{} on {} ({}){}", completed ? "" : "interrupted; ", tally.summary(),
                     machine.device["name"].get<std::string>(), backend_name(machine.backend),
                     file ? "; wrote " + path : ""));
  if (tally.exit_code(completed) == Exit::usage) {
    notice("none of the selected configurations can run here");
  }
  return tally.exit_code(completed);
}

}  // namespace pqbench::cli
