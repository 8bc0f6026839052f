// Runs a kernel on the CPU. Each thread of a block is a fiber that runs until it must wait.
#pragma once

#include <cstdint>

#include "kernels/hw/kernel.hpp"

namespace pqbench::emulator {

/// Which thread runs first. A missing barrier often passes in one order and fails in the other.
enum class Order : uint8_t { ascending, descending };

/// Throws DeviceError if threads wait at a barrier that others never reach.
void run(const Launch& launch, Order order);

}  // namespace pqbench::emulator
