#pragma once

#include <cstdint>
#include <exception>

namespace pqbench {

enum class Exit : uint8_t { ok = 0, incorrect = 1, usage = 2, device = 3, interrupted = 130 };

/// Thrown when a stop signal comes before there is anything to keep.
struct Interrupted : std::exception {};

}  // namespace pqbench
