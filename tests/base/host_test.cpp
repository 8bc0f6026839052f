#include "base/host.hpp"

#include <unistd.h>

#include <catch2/catch_test_macros.hpp>
#include <fstream>

namespace pqbench {
namespace {

namespace fs = std::filesystem;

TEST_CASE("usable memory is the least limit of the groups above the process", "[memory]") {
  const fs::path root = fs::temp_directory_path() / ("pqbench-groups-" + std::to_string(getpid()));
  const auto write = [&](const char* name, const char* text) {
    fs::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  };
  CHECK(usable_memory(root) == physical_memory());

  write("proc/self/cgroup", "0::/job/step\n");
  write("sys/fs/cgroup/job/step/memory.max", "max\n");
  write("sys/fs/cgroup/job/memory.max", "5000\n");
  write("sys/fs/cgroup/other/memory.max", "10\n");
  CHECK(usable_memory(root) == 5000);

  // A container sees its own group as the top one.
  write("proc/self/cgroup", "3:cpu:/other\n2:memory:/docker/abc\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n");
  CHECK(usable_memory(root) == 7000);
  fs::remove_all(root);
}

}  // namespace
}  // namespace pqbench
