// What a kernel running on the host sees of its block. For primitives.hpp.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <source_location>

#include "kernels/hw/kernel.hpp"
#include "kernels/hw/work.hpp"

namespace pqbench::emulator {

using Registers = std::array<uint32_t, 8>;
using WarpRegisters = std::array<Registers, warp_size>;

/// The call of a collective in a kernel's source.
using Site = std::source_location;

enum class Collective : uint8_t { sync_warp, sync_block, shuffle, vote, mma };

struct Meeting {
  Collective collective;
  Site site;
};

class WorkCounts {
 public:
  uint64_t& operator[](Work work) { return counts_[static_cast<size_t>(work)]; }

 private:
  std::array<uint64_t, 4> counts_{};
};

class RunningBlock {
 public:
  RunningBlock() = default;
  RunningBlock(const RunningBlock&) = delete;
  RunningBlock& operator=(const RunningBlock&) = delete;
  virtual ~RunningBlock() = default;

  /// Gives what each lane of the warp brought, valid until the next call. It orders no memory.
  virtual const WarpRegisters& exchange(const Registers& mine, Meeting meeting) = 0;
  virtual void sync_warp(Site site) = 0;
  virtual void sync_block(Site site) = 0;
  virtual void check_range(int64_t value, int64_t least, int64_t most, const char* what) = 0;

  Shape shape;
  unsigned index = 0;
  unsigned thread = 0;  ///< The one that is running.
  std::byte* shared = nullptr;
  WorkCounts counts;
};

inline thread_local RunningBlock* running = nullptr;

}  // namespace pqbench::emulator
