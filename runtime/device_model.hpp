// All that the rules may know of a device.
#pragma once

#include <cstddef>
#include <optional>

#include "kernels/hw/kernel.hpp"

namespace pqbench {

struct DeviceProperties {
  unsigned sm_count = 0;
  /// With fewer threads than this in flight, the device waits on its own latencies.
  size_t threads_to_fill = 0;
  bool can_chain = false;  ///< A kernel can start before the one ahead of it in its stream ends.
};

struct KernelFacts {
  std::optional<unsigned> registers{};
  unsigned resident_blocks = 0;  ///< How many the whole device holds at once.
};

class DeviceModel {
 public:
  DeviceModel() = default;
  DeviceModel(const DeviceModel&) = delete;
  DeviceModel& operator=(const DeviceModel&) = delete;
  virtual ~DeviceModel() = default;

  [[nodiscard]] virtual DeviceProperties properties() const = 0;

  /// Throws Unsupported if the device cannot run the kernel in blocks of this size.
  virtual KernelFacts examine(const Kernel& kernel, unsigned block) = 0;
};

}  // namespace pqbench
