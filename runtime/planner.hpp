// How a workload is computed: an implementation's axis values, and its stages.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kernels/hw/kernel.hpp"
#include "schemes/common/reference/oracle.hpp"

namespace pqbench {

/// The buffers of one batch, on the device.
struct Batch {
  size_t count = 0;
  std::map<std::string, Items> buffers;
  /// Memory between stages: `items` times `bytes`. It is poisoned before every run.
  std::function<std::byte*(size_t items, size_t bytes)> allocate;

  Items operator[](const std::string& name) const { return buffers.at(name); }

  [[nodiscard]] Items scratch(size_t bytes) const { return {allocate(count, bytes), bytes}; }

  /// How many there are of something that follows from `source` alone: one, if it is shared.
  [[nodiscard]] size_t count_of(Items source) const { return source.stride == 0 ? 1 : count; }

  [[nodiscard]] Items scratch_for(Items source, size_t bytes) const {
    return {allocate(count_of(source), bytes), source.stride == 0 ? 0 : bytes};
  }
};

/// The axes that an implementation fixes. One that does not apply is empty.
struct Variant {
  std::optional<std::string> method{};
  std::optional<std::string> precision{};
  std::optional<std::string> split{};
  std::optional<std::string> reduction{};
  std::optional<std::string> matvec{};
  /// What a sweep runs for this method when no axis says otherwise.
  bool is_default = true;
  bool needs_shared_key = false;  ///< It is no implementation of `keys=distinct`.

  bool operator==(const Variant&) const = default;
};

/// Whose code an implementation is, and where a plug-in's differs from ours.
struct Origin {
  std::string name = "pqbench";
  std::string library{};         ///< The plug-in's path.
  bool owns_threads = false;     ///< It runs on the host, on threads that we cannot count.
  bool skips_key_check = false;  ///< Its workload has lost the status byte, and the bad keys.

  [[nodiscard]] bool is_plugin() const { return !library.empty(); }
};

using Planner = std::function<std::vector<Launch>(const Batch&)>;

struct Implementation {
  const Workload* workload = nullptr;
  Backend backend = Backend::cuda;
  Variant variant;
  Planner plan;
  bool from_host = false;  ///< `scope=host`: the copies both ways are part of the job.
  Origin origin{};

  /// Whether its stages are kernels that the harness shapes and launches.
  [[nodiscard]] bool has_shapes() const { return backend != Backend::cpu && !origin.is_plugin(); }
};

}  // namespace pqbench
