// What the host has, and how much of it this process may take. A container or a cluster's scheduler
// sets its limits through control groups. In each call, `root` holds proc/ and sys/.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

namespace pqbench {

size_t physical_memory();
size_t usable_memory(const std::filesystem::path& root = "/");

/// The cores' worth of time that it may use, rounded up. Empty if there is no limit.
std::optional<unsigned> cpu_quota(const std::filesystem::path& root = "/");

std::string processor_name(const std::filesystem::path& root = "/");

/// Linux promises more memory than it has, and kills the process that takes it up. So large
/// allocations are counted against three quarters of what is usable.
class MemoryBudget {
 public:
  explicit MemoryBudget(size_t usable_bytes = usable_memory()) : left_(usable_bytes / 4 * 3) {}

  [[nodiscard]] bool allows(size_t bytes) const { return bytes <= left_; }
  void take(size_t bytes) { left_ -= bytes; }
  void give_back(size_t bytes) { left_ += bytes; }

 private:
  size_t left_;
};

}  // namespace pqbench
