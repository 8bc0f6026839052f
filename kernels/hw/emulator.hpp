// Runs a kernel on the CPU. Each thread of a block is a fiber that runs until it must wait.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "kernels/hw/kernel.hpp"

namespace pqbench::emulator {

/// Which thread runs first. A missing barrier often passes in one order and fails in the other.
enum class Order : uint8_t { ascending, descending };

/// Throws DeviceError if threads wait at a barrier that others never reach.
void run(const Launch& launch, Order order);

/// Warp-wide `mma` instructions run so far by this process.
uint64_t mma_count();

// The rest is for emulated_primitives.hpp, and is valid only inside a kernel.

struct Position {
  Shape shape;
  unsigned block = 0;
  unsigned thread = 0;
  std::byte* shared = nullptr;
};

const Position& position();

using Registers = std::array<uint32_t, 8>;

/// Waits for the whole warp, and gives what each lane brought. Valid until the next call.
const std::array<Registers, warp_size>& exchange(const Registers& mine);

void sync_block();
void count_mma();

}  // namespace pqbench::emulator
