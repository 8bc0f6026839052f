// What a kernel running on the host sees of its block. For emulated_primitives.hpp.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "kernels/hw/work.hpp"

namespace pqbench::emulator {

using Registers = std::array<uint32_t, 8>;
using WarpRegisters = std::array<Registers, warp_size>;

class RunningBlock {
 public:
  RunningBlock() = default;
  RunningBlock(const RunningBlock&) = delete;
  RunningBlock& operator=(const RunningBlock&) = delete;
  virtual ~RunningBlock() = default;

  /// Waits for the whole warp, and gives what each lane brought. Valid until the next call.
  virtual const WarpRegisters& exchange(const Registers& mine) = 0;
  virtual void sync() = 0;

  Shape shape;
  unsigned index = 0;
  unsigned thread = 0;  ///< The one that is running.
  std::byte* shared = nullptr;
  WorkCounts counts;
};

inline thread_local RunningBlock* running = nullptr;

}  // namespace pqbench::emulator
