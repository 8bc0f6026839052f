// Runs a kernel on the CPU. Each thread of a block is a fiber that runs until it must wait.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "kernels/hw/emulated/block.hpp"
#include "kernels/hw/secrets.hpp"

namespace pqbench::emulator {

struct Launch {
  const char* name;
  const Kernel& kernel;
  Shape shape;
  const void* arguments;
};

/// Which thread runs first. A missing barrier often passes in one order and fails in the other.
enum class Order : uint8_t { ascending, descending };

/// Gives a range assertion that failed, or a `sync_warp` that is missing beside a shuffle, vote or
/// mma. To find that, it runs the first block twice, so `written` must be all that the kernel
/// writes. Throws DeviceError if threads that must meet do not.
[[nodiscard]] std::optional<std::string> run(const Launch& launch, Order order,
                                             std::span<const std::span<std::byte>> written);

/// If so, no check may compare a kernel's values: that would count as a leak.
inline bool is_tracking_secrets() { return on_declassify != nullptr; }

/// Adds the launch's arithmetic to `counts`. Its threads run one after another and wait for
/// nothing, so its outputs are junk; the counts hold because no kernel branches on what it
/// exchanges. It needs no fibers, so every build has it.
void count_work(const Launch& launch, WorkCounts& counts);

}  // namespace pqbench::emulator
