#include "base/host.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <vector>

#include "base/sizes.hpp"
#include "base/text.hpp"

namespace pqbench {
namespace {

namespace fs = std::filesystem;

/// The folders of this process's group and of every group above it, which limit it too.
std::vector<fs::path> groups_of(const std::string& controller, const fs::path& root) {
  std::vector<fs::path> folders;
  std::ifstream groups(root / "proc/self/cgroup");
  // A line is "0::/path" in version 2 of control groups, and "N:cpu,cpuacct:/path" in version 1.
  for (std::string line; std::getline(groups, line);) {
    const size_t path_start = line.find(":/");
    std::string controllers = line.substr(0, path_start) + ",";
    std::ranges::replace(controllers, ':', ',');
    const bool is_version_2 = line.starts_with("0::/");
    if (!is_version_2 && controllers.find("," + controller + ",") == std::string::npos) {
      continue;
    }
    fs::path folder = root / "sys/fs/cgroup" / (is_version_2 ? "" : controller);
    for (const fs::path& name : "." / fs::path(line.substr(path_start + 2))) {
      folders.push_back(folder /= name);
    }
  }
  return folders;
}

/// The numbers at the start of these files, in turn. A group with no limit says "max", or -1.
std::vector<size_t> limits_in(const fs::path& folder, std::initializer_list<const char*> files) {
  std::vector<size_t> numbers;
  for (const char* name : files) {
    std::ifstream file(folder / name);
    for (int64_t number = 0; file >> number && number > 0;) {
      numbers.push_back(number);
    }
  }
  return numbers;
}

}  // namespace

size_t physical_memory() { return static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * getpagesize(); }

size_t usable_memory(const fs::path& root) {
  size_t least = physical_memory();
  for (const fs::path& group : groups_of("memory", root)) {
    for (const size_t limit : limits_in(group, {"memory.max", "memory.limit_in_bytes"})) {
      least = std::min(least, limit);
    }
  }
  return least;
}

std::optional<unsigned> cpu_quota(const fs::path& root) {
  std::optional<unsigned> least;
  for (const fs::path& group : groups_of("cpu", root)) {
    const auto quota_and_period =
        limits_in(group, {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"});
    if (quota_and_period.size() == 2) {
      const auto cores = static_cast<unsigned>(divide_up(quota_and_period[0], quota_and_period[1]));
      least = std::min(cores, least.value_or(cores));
    }
  }
  return least;
}

std::string processor_name(const fs::path& root) {
  std::map<std::string, std::string> first_core;
  std::ifstream cpuinfo(root / "proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line) && !line.empty();) {
    const size_t colon = line.find(':');
    first_core.emplace(trim(line.substr(0, colon)), trim(line.substr(colon + 1)));
  }
  if (!first_core.contains("CPU part")) {
    return first_core.contains("model name") ? first_core["model name"] : "unknown processor";
  }
  // An Arm core gives only the numbers of its MIDR register. These are the ones that host GPUs.
  const std::map<std::string, std::string> arm_cores{
      {"0x41 0xd0c", "Neoverse N1"},  {"0x41 0xd40", "Neoverse V1"},
      {"0x41 0xd49", "Neoverse N2"},  {"0x41 0xd4f", "Neoverse V2"},
      {"0x41 0xd42", "Cortex-A78AE"}, {"0x41 0xd83", "Neoverse V3AE"},
      {"0x41 0xd85", "Cortex-X925"},  {"0x41 0xd87", "Cortex-A725"}};
  const std::string numbers = first_core["CPU implementer"] + " " + first_core["CPU part"];
  return "Arm " + (arm_cores.contains(numbers) ? arm_cores.at(numbers) : "processor " + numbers);
}

}  // namespace pqbench
