// The few of Nsight Compute's metrics that say what holds a kernel back.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pqbench {

struct Share {
  std::string name;
  double percent;
};

/// A field is empty if the report lacks its section.
struct KernelProfile {
  std::string kernel;
  std::string stage;  ///< The NVTX range that it was launched in.
  std::optional<double> time_ns{};
  std::optional<double> registers{};
  std::optional<double> occupancy_percent{};  ///< As achieved.
  std::optional<Share> busiest_unit{};        ///< With its share of its own peak.
  std::optional<double> memory_bytes_per_s{};
  std::optional<Share> main_stall{};  ///< With its share of the warps' time.
};

/// One for each launch in what `read_ncu_report` gave.
std::vector<KernelProfile> parse_kernel_profiles(std::string_view raw_page);

}  // namespace pqbench
