#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "cli/table.hpp"
#include "harness/results/result_file.hpp"
#include "harness/results/row.hpp"
#include "harness/tune/tuned_file.hpp"
#include "harness/tune/tuner.hpp"

namespace pqbench::cli {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr double usual_goal_s = 10;
constexpr double longest_budget_s = 1e6;
/// For the worker to close the device, and for the last file.
constexpr double closing_s = 0.4;

std::optional<double> parse_budget(const std::optional<std::string>& text) {
  if (!text) {
    return std::nullopt;
  }
  try {
    const double seconds = parse_real_number(*text);
    if (seconds == 0 || seconds > longest_budget_s) {
      throw UsageError(
          fmt::format("it must be over 0 seconds, and at most {:.0f}", longest_budget_s));
    }
    return seconds;
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("budget: {}", error.what()));
  }
}

double gain_of(const Standing& standing) {
  return standing.winner ? standing.baseline->time_ns / standing.winner->time_ns : 1;
}

std::string tuned_text(const Json& device, const std::vector<Standing>& standings) {
  Json file = start_tuned_file(device);
  for (const Standing& standing : standings) {
    if (standing.winner) {
      file["entries"].push_back(tuned_entry(*standing.winner, standing.baseline->time_ns));
    }
  }
  return file.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

/// The variant that was kept, or else the one that the rules had.
const Configuration& shown_variant(const Goal& goal, const Standing& standing) {
  const std::optional<Timed>& best = standing.winner ? standing.winner : standing.baseline;
  return best ? best->candidate : goal.variants.front();
}

std::string outcome(const Standing& standing, Footnotes& footnotes) {
  if (standing.failure) {
    return "failed " + footnotes.mark(*standing.failure);
  }
  if (!standing.is_done) {
    return "stopped";
  }
  if (standing.ran_out_of_time) {
    return "out of time " + footnotes.mark("a larger --budget may find more");
  }
  if (!standing.baseline) {
    return "cannot run " +
           footnotes.mark(standing.unsupported.value_or("it is wrong, or needs another GPU"));
  }
  return "settled";
}

std::string format_gains(const std::vector<Goal>& goals, const std::vector<Standing>& standings) {
  std::vector<Json> table;
  Footnotes footnotes;
  for (size_t i = 0; i < goals.size(); ++i) {
    const Standing& standing = standings[i];
    const Configuration& variant = shown_variant(goals[i], standing);
    const auto rate = [&](const std::optional<Timed>& timed) {
      return timed ? Json(format_rate(1e9 * static_cast<double>(variant.batch) / timed->time_ns))
                   : Json();
    };
    Json& cells = table.emplace_back(implementation_fields(*variant.implementation));
    cells.erase("backend");
    cells[message_bytes_field] = or_null(variant.implementation->message_bytes);
    cells["batch"] = variant.batch;
    cells["tried"] = standing.candidates_tried;
    cells["rules"] = rate(standing.baseline);
    cells["tuned"] = rate(standing.winner);
    cells["gain"] =
        standing.winner ? fmt::format("{:.1f} %", 100 * (gain_of(standing) - 1)) : "none";
    cells["search"] = outcome(standing, footnotes);
  }
  drop_own_name(table);
  const std::string notes = take_common_axes(table) + footnotes.text();
  return format_table(table) + "\nRates are in items per second.\n" + notes;
}

Exit exit_code(const std::vector<Standing>& standings, bool completed) {
  const auto any = [&](auto holds) { return std::ranges::any_of(standings, holds); };
  if (any([](const Standing& one) { return !one.wrong.empty(); })) {
    return Exit::incorrect;
  }
  if (!completed) {
    return Exit::interrupted;
  }
  if (any([](const Standing& one) { return one.failure.has_value(); })) {
    return Exit::device;
  }
  return any([](const Standing& one) { return one.baseline.has_value(); }) ? Exit::ok : Exit::usage;
}

}  // namespace

Exit tune(const Arguments& arguments) {
  const Clock::time_point start = Clock::now();
  const std::optional<double> given_s = parse_budget(arguments.budget);
  const Generation* rules_of =
      arguments.rules_of ? &parse_generation(*arguments.rules_of) : nullptr;
  const Request request = make_request(arguments.config, arguments.flags);
  if (request.settings.backend == Backend::emulator) {
    throw UsageError("the emulator is never timed, so there is nothing to tune on it");
  }
  if (!arguments.config && request.selections.front().empty()) {
    throw UsageError(
        "say what to tune, such as --scheme ml-kem-768 --op encaps, or --config quick");
  }
  if (request.settings.tuned) {
    throw UsageError("tune starts from the rules, and takes no --tuned");
  }
  if (arguments.output == "-") {
    throw UsageError("tune writes its file as it goes, so -o needs a file's name");
  }
  const Machine machine = announce_machine(request.settings);
  announce_omissions(request, {run_selector(machine.backend), Omitted::defaults});
  Tuning tuning{.goals = find_goals(request, machine.backend, gpu_memory_of(machine.device)),
                .settings = request.settings,
                .deadline = start,
                .start = rules_of};
  if (tuning.goals.empty()) {
    throw UsageError(
        "nothing that is selected has a choice: tune needs a GPU, or a plug-in with parameters");
  }
  const double budget_s = given_s.value_or(usual_goal_s * static_cast<double>(tuning.goals.size()));
  tuning.deadline +=
      std::chrono::round<Clock::duration>(Seconds(std::max(budget_s - closing_s, budget_s / 2)));

  const std::string path = *arguments.output;
  std::vector<Standing> standings(tuning.goals.size());
  check_writable(path, arguments.force ? IfExists::overwrite : IfExists::refuse);
  const auto save = [&] {
    write_whole_file(path, IfExists::overwrite, tuned_text(machine.device, standings));
  };
  bool completed = false;
  {
    const Progress progress;
    const auto total_s = static_cast<size_t>(std::ceil(budget_s));
    progress.show(0, total_s, "");
    completed = run_tuning(tuning, standings, [&](size_t goal) {
      const Standing& standing = standings[goal];
      if (standing.winner) {
        save();
      }
      const auto spent_s = static_cast<size_t>(std::ceil(Seconds(Clock::now() - start).count()));
      progress.show(
          std::min(spent_s, total_s), total_s,
          fmt::format(
              "{}: {} tried, gain {:.1f} %",
              describe_row(configuration_fields(shown_variant(tuning.goals[goal], standing))),
              standing.candidates_tried, 100 * (gain_of(standing) - 1)));
    });
  }

  print(format_gains(tuning.goals, standings));
  std::ignore = std::fflush(stdout);
  for (const Standing& standing : standings) {
    for (const std::string& reason : standing.wrong) {
      notice("a wrong candidate, which was left out: " + reason);
    }
  }
  const Exit code = exit_code(standings, completed);
  const auto winners =
      std::ranges::count_if(standings, [](const Standing& one) { return one.winner.has_value(); });
  // A search that found nothing replaces an earlier file only if it ran to its end.
  if (winners == 0 && code != Exit::ok) {
    notice(fmt::format("{}nothing was gained, and {} was not written",
                       completed ? "" : "interrupted; ", path));
    return code;
  }
  save();
  notice(fmt::format("{}wrote {} schedule{} to {}; `pqbench sweep --tuned {}` takes them",
                     completed ? "" : "interrupted; ", winners, winners == 1 ? "" : "s", path,
                     shell_quoted(path)));
  return code;
}

}  // namespace pqbench::cli
