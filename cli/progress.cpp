#include "cli/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "harness/tune/tuned_file.hpp"

namespace pqbench::cli {
namespace {

constexpr size_t bar_width = 20;

}  // namespace

void announce_unsliced_grids(const std::vector<Configuration>& configurations,
                             const Settings& settings, const Machine& machine) {
  DeviceProperties device = emulator_properties();
  if (machine.backend == Backend::cuda) {
    device = gpu_properties(machine.device["sm_count"]);
  } else if (settings.generation != nullptr) {
    device = settings.generation->properties();
  }
  size_t unsliced = 0;
  size_t usual_slices = 1;
  for (const Configuration& configuration : configurations) {
    const Implementation& implementation = *configuration.implementation;
    const auto slices = [&](const Overrides& given) {
      return choose_slices(implementation.spec(), configuration.batch, implementation.from_host,
                           device, given);
    };
    const Overrides given = configuration.overrides(settings, device.sm_count);
    if (const size_t usual = slices({.slices = given.slices}); usual != slices(given)) {
      ++unsliced;
      usual_slices = usual;
    }
  }
  if (unsliced > 0) {
    notice(
        fmt::format("--grid is the whole batch's grid, so {} configuration{} will run in 1 slice, "
                    "and not in {}; "
                    "--slices {} keeps the slices, and gives each that grid",
                    unsliced, unsliced == 1 ? "" : "s", usual_slices, usual_slices));
  }
}

Progress::Progress() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (on_terminal_) {
    redraw_line("");
  }
}

void Progress::show(size_t done, size_t total, std::string_view latest) const {
  if (!on_terminal_) {
    print_aside(done == 0 ? "" : fmt::format("[{}/{}] {}\n", done, total, printable(latest)));
    return;
  }
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  std::string line = fmt::format("[{:<{}}] {}/{}", std::string(bar_width * done / total, '#'),
                                 bar_width, done, total);
  if (done > 0) {
    const auto left_s = static_cast<size_t>(elapsed.count() * static_cast<double>(total - done) /
                                            static_cast<double>(done));
    line += fmt::format("  {}:{:02} left  {}", left_s / 60, left_s % 60, latest);
  }
  redraw_line(line);
}

void announce_omissions(const Request& request, const Chooser& chooser) {
  std::ranges::for_each(find_omissions(request, chooser), notice);
}

std::vector<Configuration> announce_selection(const Request& request, Backend backend,
                                              std::optional<size_t> gpu_bytes) {
  announce_omissions(request, {run_selector(backend), Omitted::defaults});
  return expand(request, backend, Omitted::defaults, gpu_bytes);
}

void announce_tuning(std::vector<Configuration>& configurations, const Settings& settings,
                     const Machine& machine) {
  std::ranges::for_each(apply_tuning(configurations, settings, machine.device), notice);
}

Machine announce_machine(const Settings& settings, Survey survey) {
  Machine machine = find_machine(settings, survey);
  if (machine.lacks_clock) {
    notice("NVML is missing or denied, so rows have no clock, throttling or energy");
  } else if (settings.energy && (machine.lacks_energy || machine.backend != Backend::cuda)) {
    notice("this device has no energy counter, so rows have no energy");
  }
  if (machine.runs_ptx) {
    notice(
        "this build has no machine code for this GPU, so the driver compiles its PTX: a kernel's "
        "first use may take many seconds, which are not timed");
  }
  if (machine.fell_back) {
    notice(
        "no NVIDIA GPU or driver found: using the cpu back end, which runs the reference, not the "
        "kernels (--backend emulator checks those)");
  }
  return machine;
}

}  // namespace pqbench::cli
