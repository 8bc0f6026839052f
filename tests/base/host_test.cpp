#include "base/host.hpp"

#include <unistd.h>

#include <catch2/catch_test_macros.hpp>
#include <fstream>
#include <thread>

#include "base/parallel.hpp"

namespace pqbench {
namespace {

namespace fs = std::filesystem;

struct MadeUpHost {
  MadeUpHost() = default;
  MadeUpHost(const MadeUpHost&) = delete;
  MadeUpHost& operator=(const MadeUpHost&) = delete;
  ~MadeUpHost() { fs::remove_all(root); }

  void write(const char* name, const char* text) const {
    fs::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  }

  const fs::path root = fs::temp_directory_path() / ("pqbench-host-" + std::to_string(getpid()));
};

TEST_CASE_METHOD(MadeUpHost, "usable memory is the least limit of the groups above", "[host]") {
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
}

TEST_CASE_METHOD(MadeUpHost, "a quota of time counts as so many cores", "[host]") {
  write("proc/self/cgroup", "0::/job\n");
  write("sys/fs/cgroup/job/cpu.max", "max 100000\n");
  CHECK_FALSE(cpu_quota(root));
  write("sys/fs/cgroup/cpu.max", "250000 100000\n");
  CHECK(cpu_quota(root) == 3);

  write("proc/self/cgroup", "4:cpuset:/other\n3:cpu,cpuacct:/docker/abc\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  CHECK_FALSE(cpu_quota(root));
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n");
  CHECK(cpu_quota(root) == 2);
}

TEST_CASE_METHOD(MadeUpHost, "x86 and Arm processors are named", "[host]") {
  write("proc/cpuinfo", "processor\t: 0\nmodel name\t: AMD EPYC 9654\n\nmodel name\t: other\n");
  CHECK(processor_name(root) == "AMD EPYC 9654");
  write("proc/cpuinfo", "processor\t: 0\nCPU implementer\t: 0x41\nCPU part\t: 0xd4f\n");
  CHECK(processor_name(root) == "Arm Neoverse V2");
  write("proc/cpuinfo", "CPU implementer\t: 0xc0\nCPU part\t: 0xac3\n");
  CHECK(processor_name(root) == "Arm processor 0xc0 0xac3");
}

TEST_CASE("a budget allows three quarters of the memory at a time", "[host]") {
  MemoryBudget budget(4000);
  budget.take(2000);
  CHECK(budget.allows(1000));
  CHECK_FALSE(budget.allows(1001));
  budget.give_back(2000);
  CHECK(budget.allows(3000));
}

TEST_CASE("a long call beats for as long as it is allowed to", "[host]") {
  using namespace std::chrono_literals;
  const uint64_t before = heartbeats();
  keep_beating(1s).join();
  CHECK(heartbeats() > before + 1);
}

}  // namespace
}  // namespace pqbench
