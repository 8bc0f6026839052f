// Marking the public values that follow from secrets, or lie among them. docs/secrets.md lists
// them.
#pragma once

#include <cstddef>

#include "kernels/hw/target.hpp"

namespace pqbench::emulator {

/// Set by a program that tracks secrets through the emulator.
inline void (*on_declassify)(const void* address, size_t bytes) = nullptr;

}  // namespace pqbench::emulator

namespace pqbench::PQ_TARGET::hw {

/// From here on, branches and addresses may follow these bytes. It adds no code on the GPU.
PQ_DEVICE void declassify([[maybe_unused]] const void* address, [[maybe_unused]] size_t bytes) {
#ifndef __CUDACC__
  if (emulator::on_declassify != nullptr) {
    emulator::on_declassify(address, bytes);
  }
#endif
}

}  // namespace pqbench::PQ_TARGET::hw
