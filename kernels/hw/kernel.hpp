// What a kernel tells the host about itself, and a kernel with its type erased.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace pqbench {

enum class Backend : uint8_t { cuda, emulator, cpu };

inline constexpr unsigned warp_size = 32;
/// How many Keccak states a warp holds, when they are bit-sliced.
inline constexpr unsigned sliced_sponges = 64;

/// One buffer of a batch: item i starts at base + i * stride. A stride of 0 shares one item.
struct Items {
  std::byte* base = nullptr;
  size_t stride = 0;

  /// The field that starts `bytes` into every item.
  [[nodiscard]] constexpr Items from(size_t bytes) const { return {base + bytes, stride}; }
};

/// The part of the GPU that does most of a kernel's work.
enum class Unit : uint8_t {
  unknown,
  alu,  ///< Bit logic and shifts: Keccak, AES, SHA-2, sorting, packing.
  int32,
  dp2a,
  int8_tensor,
  fp16_tensor,
  memory,
  bus,  ///< Between the host and the GPU.
};

/// A method's `unit`, which it need not name.
template <class Method>
constexpr Unit unit_of() {
  if constexpr (requires { Method::unit; }) {
    return Method::unit;
  } else {
    return Unit::unknown;
  }
}

/// What a kernel asks of a launch.
struct KernelTraits {
  unsigned default_block = 128;
  unsigned max_block = 1024;  ///< Also the compiler's launch bound, so it caps the registers.
  unsigned block_multiple = warp_size;
  unsigned min_architecture = 75;
  size_t shared_per_warp = 0;
  size_t shared_per_block = 0;  ///< It follows all the warps' parts.
  /// Passes through the kernel's item loop that `--grid auto` gives a thread, once the GPU is
  /// full. More than one spreads the cost of loading tables.
  unsigned passes = 1;
  Unit unit = Unit::unknown;

  [[nodiscard]] constexpr size_t shared_bytes(unsigned block) const {
    return shared_per_warp * (block / warp_size) + shared_per_block;
  }
};

/// The buffers that a kernel writes, as its `writes(args)` gives them. It is taken to read every
/// other buffer in its arguments. An absent one is ignored.
struct Writes {
  std::array<Items, 4> buffers{};
};

/// Exactly one entry is set.
struct Kernel {
  KernelTraits traits{};
  const void* gpu_entry = nullptr;
  void (*emulated_entry)(const void* arguments) = nullptr;  ///< Called for each thread.
  /// Stands for a kernel, and does or queues the whole stage: a reference, or a plug-in.
  void (*host_call)(const void* arguments, void* stream) = nullptr;
};

/// A launch shape: blocks, and threads in each.
struct Shape {
  unsigned grid = 0;
  unsigned block = 0;

  bool operator==(const Shape&) const = default;
};

}  // namespace pqbench
