// One step of an operation: the kernels that can run it, and their arguments.
#pragma once

#include <cstring>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "kernels/hw/kernel.hpp"

namespace pqbench {

/// `copy` is for the bus alone. A kernel that moves bytes on the device is `other`.
enum class StageKind : uint8_t { other, copy, sample, hash, product };

/// How a kernel deals out a stage's work. It tells the kernels of one stage apart.
enum class Mapping : uint8_t {
  main,    ///< The stage has no other kernel.
  thread,  ///< A thread to each sponge.
  warp,    ///< A warp to each sponge: the least latency.
  sliced,  ///< A warp to 64 sponges, bit-sliced: the most throughput on a full GPU.
  coarse,  ///< Large tiles, which load the least.
  fine,    ///< Small tiles, for a batch with too few large ones to fill the device.
};

struct StageKernel {
  Mapping mapping = Mapping::main;
  Kernel kernel;
  size_t threads = 0;       ///< As many as would finish the stage in one pass.
  size_t most_threads = 0;  ///< If more than that can share the work: how many at most.
};

struct Stage {
  std::string name;
  StageKind kind = StageKind::other;
  std::vector<StageKernel> kernels{};  ///< A schedule picks one. All take the same arguments.
  std::vector<std::byte> arguments{};
  /// Without it, the stage waits for all that come before it, and all the later ones wait for it.
  std::optional<Writes> writes{};
  bool holds_method = false;     ///< The `grid` and `block` axes apply to it.
  bool is_memory_bound = false;  ///< So it is best run beside another slice's hashing.
  /// Its warps draw items from a counter and repeat each until it is done, as `for_each_until_done`
  /// has them do. More blocks than the device holds at once would find nothing left.
  bool repeats = false;
  /// How long one item takes, in Keccak permutations by a warp. The default is a usual product's.
  unsigned depth = 2;

  /// Null if the stage has no such kernel.
  [[nodiscard]] const StageKernel* find(Mapping mapping) const;
};

template <class Arguments>
std::vector<std::byte> pack_arguments(const Arguments& arguments) {
  static_assert(std::is_trivially_copyable_v<Arguments>);
  std::vector<std::byte> bytes(sizeof arguments);
  std::memcpy(bytes.data(), &arguments, sizeof arguments);
  return bytes;
}

/// Marks the stage that holds the method. The `grid` and `block` axes give it its launch shape, and
/// its unit sets the arithmetic limit.
Stage method_stage(Stage stage, StageKind kind = StageKind::product);

/// As result files and schedules spell them. An unknown unit has no name.
const char* kind_name(StageKind kind);
const char* mapping_name(Mapping mapping);
std::optional<std::string> unit_name(Unit unit);

}  // namespace pqbench
