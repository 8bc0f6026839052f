#include "harness/select/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/names.hpp"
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
  for (const Path path : {Path::latency, Path::throughput}) {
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

}  // namespace

const char* path_name(Path path) { return path == Path::latency ? "latency" : "throughput"; }

const std::array<Setting, 13> setting_table{{
    {"backend", "NAME", "cuda, emulator or cpu (default: cuda, or cpu where there is no card)",
     From::list, [](Settings& s, Text text) { s.backend = parse_backend(text); }},
    {"device", "N", "Which card, as `pqbench info` numbers them (default: 0)", From::verify,
     [](Settings& s, Text text) { s.device = parse_whole_number(text, 0, 1023); }},
    {"seed", "N", "What all inputs follow from (default: 0)", From::verify,
     [](Settings& s, Text text) { s.seed = parse_whole_number(text, 0, UINT64_MAX); }},
    {"pool", "N|all", "Distinct inputs that a batch repeats (default: 1021; Frodo 31)",
     From::verify,
     [](Settings& s, Text text) {
       s.pool = name_matches("all", text) ? Settings::whole_batch
                                          : parse_whole_number(text, 1, UINT32_MAX);
     }},
    {"hang-limit", "SECONDS",
     "Fail a configuration that makes no progress for so long (default: 60)", From::verify,
     [](Settings& s, Text text) { s.hang_limit_s = parse_hang_limit(text); }},
    {"path", "NAME", "latency (a warp to a hash), throughput (a thread) or auto (the default)",
     From::verify, [](Settings& s, Text text) { s.path = parse_path(text); }},
    {"slices", "N|auto", "Cut a batch into so many parts, which overlap (default: auto)",
     From::verify,
     [](Settings& s, Text text) {
       s.slices = name_matches("auto", text)
                      ? std::nullopt
                      : std::optional<size_t>(parse_whole_number(text, 1, 1024));
     }},
    {"min-samples", "N", "Take at least so many samples (default: 10)", From::sweep,
     [](Settings& s, Text text) {
       s.stopping.min_samples = parse_whole_number(text, 1, 100'000'000);
     }},
    {"min-time", "SECONDS", "Measure for at least so long (default: 0.02)", From::sweep,
     [](Settings& s, Text text) { s.stopping.min_time_s = parse_real_number(text); }},
    {"max-noise", "PERCENT", "Sample until the relative standard deviation is so low (default: 1)",
     From::sweep,
     [](Settings& s, Text text) { s.stopping.max_noise_percent = parse_real_number(text); }},
    {"timeout", "SECONDS", "Stop sampling a configuration after so long (default: 2)", From::sweep,
     [](Settings& s, Text text) { s.stopping.timeout_s = parse_real_number(text); }},
    {"warm", nullptr, "Do not flush L2 between samples", From::profile,
     [](Settings& s, Text text) { s.warm = parse_switch(text); }},
    {"energy", nullptr, "Measure joules an operation, in about 1.5 s more for each row",
     From::sweep, [](Settings& s, Text text) { s.energy = parse_switch(text); }},
}};

void Settings::set(std::string_view name, std::string_view value) {
  try {
    std::ranges::find(setting_table, name, &Setting::name)->apply(*this, value);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", name, error.what()));
  }
}

}  // namespace pqbench
