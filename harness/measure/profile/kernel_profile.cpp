#include "harness/measure/profile/kernel_profile.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <ranges>

namespace pqbench {
namespace {

using Cells = std::vector<std::string_view>;
using Metrics = std::map<std::string_view, std::string_view>;

constexpr std::array<std::pair<std::string_view, const char*>, 9> units{{
    {"sm__inst_executed_pipe_alu.avg.pct_of_peak_sustained_active", "ALU"},
    {"sm__pipe_fma_cycles_active.avg.pct_of_peak_sustained_active", "FMA"},
    {"sm__pipe_fmaheavy_cycles_active.avg.pct_of_peak_sustained_elapsed", "FMA heavy"},
    {"sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_active", "tensor"},
    {"sm__inst_executed_pipe_lsu.avg.pct_of_peak_sustained_active", "load/store"},
    {"sm__inst_executed_pipe_xu.avg.pct_of_peak_sustained_active", "XU"},
    {"l1tex__throughput.avg.pct_of_peak_sustained_active", "L1"},
    {"lts__throughput.avg.pct_of_peak_sustained_elapsed", "L2"},
    {"gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed", "DRAM"},
}};

Cells split(std::string_view text, std::string_view separator) {
  Cells cells;
  for (const auto cell : std::views::split(text, separator)) {
    cells.emplace_back(cell.begin(), cell.end());
  }
  return cells;
}

/// ncu puts commas between thousands.
std::optional<double> number(const Metrics& metrics, std::string_view name) {
  const auto found = metrics.find(name);
  std::string digits(found == metrics.end() ? "" : found->second);
  std::erase(digits, ',');
  double value = 0;
  const auto error = std::from_chars(digits.data(), digits.data() + digits.size(), value).ec;
  return error == std::errc() ? std::optional(value) : std::nullopt;
}

void keep_larger(std::optional<Share>& largest, std::string_view name, double percent) {
  if (!largest || percent > largest->percent) {
    largest = {std::string(name), percent};
  }
}

std::optional<Share> main_stall(const Metrics& metrics) {
  constexpr std::string_view prefix = "smsp__average_warps_issue_stalled_";
  constexpr std::string_view suffix = "_per_issue_active.ratio";
  std::optional<Share> largest;
  double total = 0;
  for (std::string_view name : std::views::keys(metrics)) {
    if (name.starts_with(prefix) && name.ends_with(suffix)) {
      const double cycles = number(metrics, name).value_or(0);
      total += cycles;
      name = name.substr(prefix.size(), name.size() - prefix.size() - suffix.size());
      // A warp that issues, or that only waits for its turn to, is not held back.
      if (!name.ends_with("selected") && cycles > 0) {
        keep_larger(largest, name, cycles);
      }
    }
  }
  if (largest) {
    largest->percent *= 100 / total;
    std::ranges::replace(largest->name, '_', ' ');
  }
  return largest;
}

/// The cell lists the open ranges as "DOMAIN:NAME:...", from the outermost, which is ours.
std::string outermost_range(const Metrics& metrics) {
  for (const auto& [name, value] : metrics) {
    if (const Cells parts = split(value, ":");
        name.find("Push/Pop_Range") != std::string_view::npos && parts.size() > 1) {
      return std::string(parts[1]);
    }
  }
  return "";
}

KernelProfile profile_of(Metrics& metrics) {
  KernelProfile profile{
      .kernel = std::string(metrics["Kernel Name"]),
      .stage = outermost_range(metrics),
      .time_ns = number(metrics, "gpu__time_duration.sum"),
      .registers = number(metrics, "launch__registers_per_thread"),
      .occupancy_percent = number(metrics, "sm__warps_active.avg.pct_of_peak_sustained_active"),
      .memory_bytes_per_s = number(metrics, "dram__bytes.sum.per_second"),
      .main_stall = main_stall(metrics)};
  for (const auto& [metric, unit] : units) {
    if (const std::optional<double> percent = number(metrics, metric)) {
      keep_larger(profile.busiest_unit, unit, *percent);
    }
  }
  return profile;
}

}  // namespace

std::vector<KernelProfile> parse_kernel_profiles(std::string_view raw_page) {
  // Every cell is quoted. The first line has the metrics' names, and the second their units.
  std::vector<Cells> lines;
  for (const std::string_view line : split(raw_page, "\n")) {
    if (line.size() > 1 && line.starts_with('"')) {
      lines.push_back(split(line.substr(1, line.size() - 2), "\",\""));
    }
  }
  std::vector<KernelProfile> profiles;
  for (const Cells& cells : lines | std::views::drop(2)) {
    Metrics metrics;
    for (size_t i = 0; i < std::min(cells.size(), lines.front().size()); ++i) {
      metrics[lines.front()[i]] = cells[i];
    }
    profiles.push_back(profile_of(metrics));
  }
  return profiles;
}

}  // namespace pqbench
