// The generations of GPU, as the rules and the emulator see them without having one.
#pragma once

#include <array>
#include <string>

#include "runtime/device_model.hpp"

namespace pqbench {

/// The limits are from the CUDA C++ Programming Guide's technical specifications. The number of SMs
/// is that of one typical GPU.
struct Generation {
  unsigned architecture;
  const char* typical_gpu;
  unsigned sm_count;
  unsigned threads_per_sm;
  unsigned blocks_per_sm;
  size_t shared_kib_per_sm;
  size_t shared_kib_per_block;  ///< Less by what the driver reserves for each block.

  [[nodiscard]] std::string name() const { return "sm_" + std::to_string(architecture); }
  [[nodiscard]] DeviceProperties properties() const;

  /// As DeviceModel's. Only the compiler knows a kernel's registers, so they do not limit its
  /// blocks.
  [[nodiscard]] KernelFacts examine(const Kernel& kernel, unsigned block) const;
};

inline constexpr std::array<Generation, 7> generations{{
    {75, "T4", 40, 1024, 16, 64, 64},
    {80, "A100", 108, 2048, 32, 164, 163},
    {86, "A10", 72, 1536, 16, 100, 99},
    {89, "L4", 58, 1536, 24, 100, 99},
    {90, "H100", 132, 2048, 32, 228, 227},
    {100, "B200", 148, 2048, 32, 228, 227},
    {120, "RTX 5090", 170, 1536, 24, 100, 99},
}};

class GenerationModel final : public DeviceModel {
 public:
  explicit GenerationModel(const Generation& generation) : generation_(generation) {}

  [[nodiscard]] DeviceProperties properties() const override { return generation_.properties(); }

  KernelFacts examine(const Kernel& kernel, unsigned block) override {
    return generation_.examine(kernel, block);
  }

 private:
  const Generation& generation_;
};

/// Throws Unsupported if a block of the kernel needs more shared memory than this.
void check_shared_memory(const Kernel& kernel, unsigned block, size_t most_bytes);

}  // namespace pqbench
