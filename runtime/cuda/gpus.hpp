// Finding the machine's GPUs, and telling whether this build can use one.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace pqbench {

/// A GPU, or the processor. What a processor lacks is empty.
struct DeviceFacts {
  std::string name;
  size_t memory_bytes = 0;
  std::optional<unsigned> architecture{};  ///< 90 for compute capability 9.0.
  std::optional<unsigned> sm_count{};
  std::optional<unsigned> sm_clock_mhz{};
  std::optional<unsigned> memory_clock_mhz{};
  std::optional<size_t> l2_bytes{};
  std::optional<unsigned> driver_version{};  ///< The newest CUDA that it runs: 13000 for 13.0.
  std::optional<std::string> pci_address{};
  std::optional<std::string> uuid{};  ///< As nvidia-smi writes it.
  bool runs_ptx = false;  ///< The build has no machine code for it, so the driver compiles some.

  /// A MIG instance, which the driver names as in "NVIDIA A100-SXM4-40GB MIG 1g.5gb".
  [[nodiscard]] bool is_partition() const { return name.find(" MIG ") != std::string::npos; }
};

/// Empty where there is no NVIDIA GPU or driver. Throws DeviceError if the driver is unusable.
std::vector<DeviceFacts> describe_gpus();

/// Makes it the calling thread's current GPU. Throws DeviceError, with what to do about it, if the
/// build has no code that it can run.
DeviceFacts select_gpu(unsigned index);

}  // namespace pqbench
