// Marking the decisions that follow from secrets, and that a scheme allows to show. docs/secrets.md
// lists them.
#pragma once

#include <cstdint>

#include "kernels/hw/target.hpp"

namespace pqbench {

enum class Decision : uint8_t {
  skips,      ///< Which candidates a sampler skips, but not the values that it keeps.
  challenge,  ///< The positions that a challenge draws.
  rejection,  ///< That an attempt to sign fails.
  hints,      ///< Those of an attempt that has passed, which its signature gives.
};

namespace emulator {

/// Set by a program that tracks secrets through the emulator.
inline void (*on_decision)(Decision decision, uint32_t* value) = nullptr;

}  // namespace emulator
}  // namespace pqbench

namespace pqbench::PQ_TARGET::hw {

/// The same value, which branches and addresses may then follow. It adds no code on the GPU.
PQ_DEVICE uint32_t reveal([[maybe_unused]] Decision decision, uint32_t value) {
#ifndef __CUDACC__
  if (emulator::on_decision != nullptr) {
    emulator::on_decision(decision, &value);
  }
#endif
  return value;
}

}  // namespace pqbench::PQ_TARGET::hw
