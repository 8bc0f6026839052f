#include "base/host.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace pqbench {

size_t physical_memory() { return static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * getpagesize(); }

size_t usable_memory(const std::filesystem::path& root) {
  namespace fs = std::filesystem;
  size_t least = physical_memory();
  std::ifstream groups(root / "proc/self/cgroup");
  // A line is "0::/path" in version 2 of control groups, and "N:memory:/path" in version 1.
  for (std::string line; std::getline(groups, line);) {
    const bool is_version_2 = line.starts_with("0::/");
    if (!is_version_2 && line.find(":memory:/") == std::string::npos) {
      continue;
    }
    fs::path group = root / (is_version_2 ? "sys/fs/cgroup" : "sys/fs/cgroup/memory");
    // Every group above this process's own limits it too. One with no limit says "max".
    for (const fs::path& name : "." / fs::path(line.substr(line.find('/') + 1))) {
      group /= name;
      std::ifstream file(group / (is_version_2 ? "memory.max" : "memory.limit_in_bytes"));
      if (size_t limit = 0; file >> limit) {
        least = std::min(least, limit);
      }
    }
  }
  return least;
}

}  // namespace pqbench
