#include "harness/select/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/names.hpp"
#include "base/text.hpp"
#include "harness/select/axes.hpp"

namespace pqbench {
namespace {

using From = Setting::From;
using Text = std::string_view;

Backend parse_backend(Text text) {
  std::vector<std::string> known;
  for (const Backend backend : {Backend::cuda, Backend::emulator, Backend::cpu}) {
    if (name_matches(known.emplace_back(backend_name(backend)), text)) {
      return backend;
    }
  }
  throw UsageError(unknown_name_message("back end", text, known));
}

std::optional<Path> parse_path(Text text) {
  std::vector<std::string> known{"auto"};
  for (const Path path : all_paths) {
    if (name_matches(known.emplace_back(path_name(path)), text)) {
      return path;
    }
  }
  if (!name_matches("auto", text)) {
    throw UsageError(unknown_name_message("path", text, known));
  }
  return std::nullopt;
}

bool parse_switch(Text text) {
  if (text != "true" && text != "false") {
    throw UsageError(fmt::format("'{:.60}' is neither true nor false", text));
  }
  return text == "true";
}

double parse_hang_limit(Text text) {
  const double seconds = parse_real_number(text);
  if (seconds == 0) {
    throw UsageError("it must be more than 0 seconds");
  }
  return seconds;
}

/// It need not exist yet, but must be one that could be made.
std::string parse_folder(Text text) {
  namespace fs = std::filesystem;
  if (text.empty()) {
    throw UsageError("it needs a folder's name");
  }
  std::error_code ignored;
  fs::path existing = fs::absolute(text);
  while (!fs::exists(existing, ignored)) {
    existing = existing.parent_path();
  }
  if (!fs::is_directory(existing) || access(existing.c_str(), W_OK) != 0) {
    throw UsageError(fmt::format("{} is not a folder that can be written", existing.string()));
  }
  return std::string(text);
}

Json pool_value(const Settings& settings) {
  if (settings.pool == Settings::whole_batch) {
    return "all";
  }
  return settings.pool ? Json(*settings.pool) : Json();
}

constexpr bool recorded = true;
constexpr bool unrecorded = false;

}  // namespace

const char* path_name(Path path) {
  constexpr std::array names{"latency", "throughput", "sliced"};
  return names.at(static_cast<size_t>(path));
}

const Generation& parse_generation(Text text) {
  std::vector<std::string> known;
  for (const Generation& generation : generations) {
    if (name_matches(known.emplace_back(generation.name()), text) ||
        name_matches(std::to_string(generation.architecture), text)) {
      return generation;
    }
  }
  throw UsageError(
      fmt::format("unknown architecture '{:.60}'; there are: {}", text, fmt::join(known, ", ")));
}

const std::vector<Setting> setting_table{
    {"backend", "NAME", "cuda, emulator or cpu (default: cuda, or cpu where there is no GPU)",
     From::list, unrecorded, [](Settings& s, Text text) { s.backend = parse_backend(text); },
     [](const Settings& s) { return s.backend ? Json(backend_name(*s.backend)) : Json(); }},
    {"device", "N", "Which GPU, as `pqbench info` numbers them (default: 0)", From::verify,
     unrecorded, [](Settings& s, Text text) { s.device = parse_whole_number(text, 0, 1023); },
     [](const Settings& s) { return Json(s.device); }},
    {"arch", "NAME", "Give the emulator a GPU generation's limits and schedules: sm_75, sm_86, ...",
     From::verify, recorded, [](Settings& s, Text text) { s.generation = &parse_generation(text); },
     [](const Settings& s) { return s.generation ? Json(s.generation->name()) : Json(); }},
    // It is `run.seed`.
    {"seed", "N", "The seed of all inputs (default: 0)", From::verify, unrecorded,
     [](Settings& s, Text text) { s.seed = parse_whole_number(text, 0, UINT64_MAX); },
     [](const Settings& s) { return Json(s.seed); }},
    {"pool", "N|all", "How many distinct inputs a batch repeats (default: 1021; FrodoKEM 31)",
     From::verify, recorded,
     [](Settings& s, Text text) {
       s.pool = name_matches("all", text) ? Settings::whole_batch
                                          : parse_whole_number(text, 1, UINT32_MAX);
     },
     pool_value},
    {"hang-limit", "SECONDS",
     "Fail a configuration that makes no progress for this long (default: 60)", From::list,
     unrecorded, [](Settings& s, Text text) { s.hang_limit_s = parse_hang_limit(text); },
     [](const Settings& s) { return Json(s.hang_limit_s); }},
    {"min-samples", "N", "Take at least this many samples (default: 10)", From::sweep, recorded,
     [](Settings& s, Text text) {
       s.stopping.min_samples = parse_whole_number(text, 1, 100'000'000);
     },
     [](const Settings& s) { return Json(s.stopping.min_samples); }},
    {"min-time", "SECONDS", "Measure for at least this long (default: 0.02)", From::sweep, recorded,
     [](Settings& s, Text text) { s.stopping.min_time_s = parse_real_number(text); },
     [](const Settings& s) { return Json(s.stopping.min_time_s); }},
    {"max-noise", "PERCENT", "Sample until the spread, by the quartiles, is this low (default: 1)",
     From::sweep, recorded,
     [](Settings& s, Text text) { s.stopping.max_noise_percent = parse_real_number(text); },
     [](const Settings& s) { return Json(s.stopping.max_noise_percent); }},
    {"timeout", "SECONDS", "Stop sampling a configuration after this long (default: 2)",
     From::sweep, recorded,
     [](Settings& s, Text text) { s.stopping.timeout_s = parse_real_number(text); },
     [](const Settings& s) { return Json(s.stopping.timeout_s); }},
    {"repeat", "N", "Measure each configuration in N rounds, on fresh allocations (default: 1)",
     From::sweep, recorded,
     [](Settings& s, Text text) { s.rounds = parse_whole_number(text, 1, 1000); },
     [](const Settings& s) { return Json(s.rounds); }},
    {"keep-samples", nullptr, "Put every sample in its row, as samples_ns", From::sweep, recorded,
     [](Settings& s, Text text) { s.keeps_samples = parse_switch(text); },
     [](const Settings& s) { return Json(s.keeps_samples); }},
    // A row's command leaves it out: it changes no result.
    {"dump", "DIR", "Write a wrong item's inputs, expected and actual outputs into this folder",
     From::verify, unrecorded, [](Settings& s, Text text) { s.dump = parse_folder(text); },
     [](const Settings& /*s*/) { return Json(); }},
    {"path", "NAME",
     "latency (a warp per hash), throughput (a thread), sliced (64 to a warp) or auto (default)",
     From::verify, recorded, [](Settings& s, Text text) { s.path = parse_path(text); },
     [](const Settings& s) { return Json(s.path ? path_name(*s.path) : "auto"); }},
    {"slices", "N|auto", "Cut each batch into this many parts, which run at once (default: auto)",
     From::verify, recorded,
     [](Settings& s, Text text) {
       s.slices = name_matches("auto", text)
                      ? std::nullopt
                      : std::optional<size_t>(parse_whole_number(text, 1, Settings::most_slices));
     },
     [](const Settings& s) { return s.slices ? Json(*s.slices) : Json("auto"); }},
    {"tuned", "FILE|none",
     "Take schedules from a file of `pqbench tune` (default: the built-in one for this GPU)",
     From::profile, recorded, [](Settings& s, Text text) { s.tuned = text; },
     [](const Settings& s) { return s.tuned ? Json(*s.tuned) : Json(); }},
    {"warm", nullptr, "Do not flush L2 between samples", From::profile, recorded,
     [](Settings& s, Text text) { s.warm = parse_switch(text); },
     [](const Settings& s) { return Json(s.warm); }},
    {"energy", nullptr, "Measure joules per operation; adds about 1.5 s to each row", From::sweep,
     recorded, [](Settings& s, Text text) { s.energy = parse_switch(text); },
     [](const Settings& s) { return Json(s.energy); }},
};

Json recorded_settings(const Settings& settings) {
  Json fields;
  for (const Setting& setting : setting_table) {
    if (setting.is_recorded) {
      std::string key = setting.name;
      std::ranges::replace(key, '-', '_');
      fields[key] = setting.value(settings);
    }
  }
  return fields;
}

std::string setting_flags(const Settings& settings) {
  std::string flags;
  for (const Setting& setting : setting_table) {
    const Json value = setting.value(settings);
    if (value == setting.value({})) {
      continue;
    }
    flags += fmt::format(" --{}", setting.name);
    if (value.is_number_float()) {
      flags += fmt::format(" {}", value.get<double>());
    } else if (!value.is_boolean()) {
      flags += " " + (value.is_string() ? shell_quoted(value) : value.dump());
    }
  }
  return flags;
}

void Settings::set(std::string_view name, std::string_view value) {
  try {
    std::ranges::find(setting_table, name, &Setting::name)->apply(*this, value);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", name, error.what()));
  }
}

}  // namespace pqbench
