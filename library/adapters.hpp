// The small kernels that go before and after a plan's own, so that the plan is the one that the
// harness measures. Each gives a thread to an item.
#pragma once

#include <array>

#include "base/spec.hpp"
#include "kernels/hw/kernel.hpp"

namespace pqbench::library {

using Seed = std::array<uint64_t, 8>;

/// Item i's coins are SHAKE256(seed || i), with i as 8 bytes, the lowest first.
struct CoinsArgs {
  size_t count;
  Seed seed;
  Items coins;  ///< Its stride is an item's length, which may be odd.
};

/// Writes extents that are safe to follow. One that leaves its buffer gets `refused_bytes`.
struct ExtentsArgs {
  /// Longer than any message or context may be, so its item fails and reads nothing.
  static constexpr uint64_t refused_bytes = uint64_t{1} << 30;

  size_t count;
  const Extent* given;  ///< If null, item i is `item_bytes` at i * `stride`.
  uint64_t stride;
  uint64_t item_bytes;
  uint64_t buffer_bytes;
  Extent* checked;
};

/// A plan's status is 0 for success. A caller's `ok` is 1, so that a blank buffer accepts nothing.
struct OkArgs {
  size_t count;
  const uint8_t* status;
  uint8_t* ok;
};

struct Adapters {
  Kernel coins;
  Kernel extents;
  Kernel ok;
};

}  // namespace pqbench::library

namespace pqbench::gpu {
library::Adapters adapters();
}

namespace pqbench::emulated {
library::Adapters adapters();
}
