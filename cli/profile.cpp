#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "cli/table.hpp"
#include "harness/measure/profile/kernel_profile.hpp"
#include "harness/measure/profile/profiler.hpp"
#include "harness/measure/sweep.hpp"

namespace pqbench::cli {
namespace {

Configuration only_configuration(const Request& request) {
  const std::vector<Configuration> selected =
      announce_selection(request, Backend::cuda, std::nullopt);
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

std::string format_stages(std::vector<Json> stages) {
  for (Json& stage : stages) {
    stage["time"] = format_time(stage["median_ns"]);
    stage.erase("median_ns");
  }
  return format_table(stages);
}

/// A plug-in is one stage, so its kernels go by their own names, without their parameters.
std::string format_profiles(const std::vector<KernelProfile>& profiles, bool is_plugin) {
  const auto shown = [](const auto& value, auto format) {
    return value ? Json(format(*value)) : Json();
  };
  const auto share = [](const Share& of) {
    return fmt::format("{} {:.0f} %", of.name, of.percent);
  };
  std::vector<Json> table;
  table.reserve(profiles.size());
  for (const KernelProfile& one : profiles) {
    const std::string kernel = fmt::format("{:.40}", one.kernel.substr(0, one.kernel.rfind('(')));
    table.push_back(
        {{is_plugin ? "kernel" : "stage", is_plugin || one.stage.empty() ? kernel : one.stage},
         {"time", shown(one.time_ns, format_time)},
         {"registers", shown(one.registers, [](double count) { return std::lround(count); })},
         {"occupancy", shown(one.occupancy_percent,
                             [](double percent) { return fmt::format("{:.0f} %", percent); })},
         {"busiest unit", shown(one.busiest_unit, share)},
         {"memory", shown(one.memory_bytes_per_s,
                          [](double rate) { return fmt::format("{:.0f} GB/s", rate / 1e9); })},
         {"main stall", shown(one.main_stall, share)}});
  }
  return format_table(table);
}

/// Shows the stages, or what went wrong.
Exit run_once(const Configuration& configuration, const Settings& settings) {
  Tally tally;
  const bool completed = run_configurations(
      std::array{configuration}, settings, Purpose::profile, [&](const Json& row) {
        tally.add(row["status"]);
        if (row["reason"].is_null()) {
          print(format_stages(row["stages"]));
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
  // ncu runs one kernel at a time, so each should fill the GPU.
  if (arguments.ncu && !flags.contains("tuned")) {
    flags.emplace("slices", "1");
  }
  Request request = make_request(std::nullopt, flags);
  const Spec& spec = only_configuration(request).implementation->spec();
  const auto report = arguments.ncu
                          ? claim_ncu_report(arguments.output.value_or(spec.scheme + "-" + spec.op),
                                             arguments.force)
                          : std::filesystem::path();
  request.settings.backend = Backend::cuda;
  const Machine machine = announce_machine(request.settings);
  auto selected = expand(request, Backend::cuda, Omitted::defaults, gpu_memory_of(machine.device));
  announce_tuning(selected, request.settings, machine);
  announce_unsliced_grids(selected, request.settings, machine);
  const Configuration& configuration = selected.front();

  // Without ncu first, so that a wrong output has its own exit code.
  const Exit code = run_once(configuration, request.settings);
  if (code == Exit::ok && arguments.ncu) {
    std::ignore = std::fflush(stdout);
    flags.emplace("hang-limit", "86400");  // ncu replays each kernel many times.
    run_under_ncu(report, arguments.ncu_options, inner_command(arguments, flags));
    notice("wrote " + report.string());
    print("\n" + format_profiles(parse_kernel_profiles(read_ncu_report(report)),
                                 configuration.implementation->origin.is_plugin()));
  }
  return code;
}

}  // namespace pqbench::cli
