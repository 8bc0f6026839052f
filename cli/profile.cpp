#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "cli/table.hpp"
#include "harness/measure/profiler.hpp"
#include "harness/measure/sweep.hpp"

namespace pqbench::cli {
namespace {

Configuration only_configuration(const Request& request) {
  const std::vector<Configuration> selected =
      announce_selection(request, Backend::cuda, Omitted::defaults);
  if (request.settings.backend.value_or(Backend::cuda) != Backend::cuda ||
      selected.front().implementation->backend != Backend::cuda) {
    throw UsageError("profile is for the cuda back end");
  }
  if (selected.size() > 1) {
    throw UsageError(fmt::format(
        "profile takes one configuration, and these axes give {}, such as\n  {}\n  {}\n  Name more "
        "axes; `pqbench sweep --dry-run` shows them all",
        selected.size(), describe_row(configuration_fields(selected.front())),
        describe_row(configuration_fields(selected.back()))));
  }
  return selected.front();
}

/// Shows the stages, or what went wrong.
Exit run_once(const Configuration& configuration, const Settings& settings) {
  Tally tally;
  const bool completed = run_configurations(
      std::array{configuration}, settings, Purpose::profile, [&](const Json& row) {
        tally.add(row["status"]);
        if (row["reason"].is_null()) {
          print(format_table(row["stages"]));
        }
        notice(
            fmt::format("{}: {}", describe_row(row),
                        row["reason"].is_null() ? "verified" : row["reason"].get<std::string>()));
      });
  return tally.exit_code(completed);
}

/// This command, without what asks for ncu.
std::vector<std::string> inner_command(const Arguments& arguments, const Flags& flags) {
  std::vector<std::string> words{"profile"};
  for (const auto& [name, value] : flags) {
    words.push_back(name == "warm" ? "--warm" : fmt::format("--{}={}", name, value));
  }
  for (const std::string& plugin : arguments.plugins) {
    words.push_back("--plugin=" + plugin);
  }
  return words;
}

}  // namespace

Exit profile(const Arguments& arguments) {
  Flags flags = arguments.flags;
  if (arguments.ncu) {
    flags.emplace("slices", "1");  // ncu runs one kernel at a time, so each should fill the GPU.
  }
  Request request = make_request(std::nullopt, flags);
  const Configuration configuration = only_configuration(request);
  const Spec& spec = configuration.implementation->spec();
  const auto report = arguments.ncu
                          ? claim_ncu_report(arguments.output.value_or(spec.scheme + "-" + spec.op),
                                             arguments.force)
                          : std::filesystem::path();
  request.settings.backend = Backend::cuda;
  announce_unsliced_grids({configuration}, request.settings, find_machine(request.settings));

  // Without ncu first, so that a wrong output has its own exit code.
  const Exit code = run_once(configuration, request.settings);
  if (code == Exit::ok && arguments.ncu) {
    std::ignore = std::fflush(stdout);
    flags.emplace("hang-limit", "86400");  // ncu replays each kernel many times.
    run_under_ncu(report, arguments.ncu_options, inner_command(arguments, flags));
    notice("wrote " + report.string());
  }
  return code;
}

}  // namespace pqbench::cli
