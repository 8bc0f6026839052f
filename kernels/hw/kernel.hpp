// Kernels and launches with their types erased, so that host code can hold them for any back end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace pqbench {

enum class Backend : uint8_t { cuda, emulator, cpu };

inline constexpr unsigned warp_size = 32;

/// One buffer of a batch: item i starts at base + i * stride. A stride of 0 shares one item.
struct Items {
  std::byte* base = nullptr;
  size_t stride = 0;

  /// The field that starts `bytes` into every item.
  [[nodiscard]] constexpr Items from(size_t bytes) const { return {base + bytes, stride}; }
};

/// What a kernel asks of a launch.
struct KernelTraits {
  unsigned default_block = 128;
  unsigned max_block = 1024;  ///< Also the compiler's launch bound, so it caps the registers.
  unsigned block_multiple = warp_size;
  unsigned min_architecture = 75;
  size_t shared_per_warp = 0;
  size_t shared_per_block = 0;  ///< It follows all the warps' parts.
  /// Passes through the kernel's item loop that `--grid auto` gives a thread, once the card is
  /// full. More than one spreads the cost of loading tables.
  unsigned passes = 1;

  [[nodiscard]] constexpr size_t shared_bytes(unsigned block) const {
    return shared_per_warp * (block / warp_size) + shared_per_block;
  }
};

struct Kernel {
  KernelTraits traits;
  const void* gpu_entry = nullptr;
  void (*host_entry)(const void* arguments) = nullptr;
};

struct Shape {
  unsigned grid = 0;
  unsigned block = 0;
};

/// One stage of an implementation, bound to the buffers of a batch.
struct Launch {
  std::string name;
  Kernel kernel;
  std::vector<std::byte> arguments;
  size_t threads = 0;         ///< As many as would finish the batch in one pass.
  bool holds_method = false;  ///< The `grid` and `block` axes apply to this stage.
  Shape shape{};              ///< Chosen by the harness.
  /// It mostly waits on device memory, so it is best run beside another slice's hashing.
  bool is_memory_bound = false;

  /// A kernel with the same arguments that gives a warp to each thread's work, and ends sooner
  /// where there is little. The harness may swap it in.
  std::optional<Kernel> by_warp{};
  bool is_by_warp = false;

  /// Stages run in order, but one on a branch, numbered from 1, may run beside those that follow
  /// it, up to the next that joins. A branch yields to the trunk and to lower numbers.
  unsigned branch = 0;
  bool joins = false;
};

template <class Arguments>
std::vector<std::byte> pack_arguments(const Arguments& arguments) {
  static_assert(std::is_trivially_copyable_v<Arguments>);
  std::vector<std::byte> bytes(sizeof arguments);
  std::memcpy(bytes.data(), &arguments, sizeof arguments);
  return bytes;
}

/// Marks the stage that the `grid` and `block` axes shape.
inline Launch method_stage(Launch launch) {
  launch.holds_method = true;
  return launch;
}

inline Launch on_branch(unsigned branch, Launch launch) {
  launch.branch = branch;
  return launch;
}

inline Launch joining(Launch launch) {
  launch.joins = true;
  return launch;
}

}  // namespace pqbench
