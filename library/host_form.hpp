// Running an operation on a caller's host memory.
#pragma once

#include "library/operation.hpp"

namespace pqbench::library {

/// Holds the device's copy of each buffer, the workspace, and pinned copies of the buffers that are
/// not pinned: a copy to pageable memory would wait, and so no slice would overlap the next.
class HostForm {
 public:
  HostForm(Operation& operation, Device& device) : operation_(operation), device_(device) {}

  /// pqbench_run. Every copy of a secret is erased when it returns or throws.
  void run(std::span<const pqbench_argument> given);

 private:
  /// Memory that is kept from call to call, and grows when the messages do.
  struct Arena {
    Place place;
    Memory memory{nullptr, nullptr};
    size_t bytes = 0;
  };

  /// Gives each of `wanted` a place of its size in the arena, after `reserved` bytes.
  Arguments lay_out(Arena& arena, size_t reserved, const Arguments& wanted);

  Operation& operation_;
  Device& device_;
  Arena on_device_{Place::device};
  Arena staging_{Place::pinned_host};
};

}  // namespace pqbench::library
