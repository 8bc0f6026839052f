// What the harness needs of a back end: memory, an executor, and comparing data where it lies.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/check/mixture.hpp"
#include "runtime/cuda/gpus.hpp"
#include "runtime/executor.hpp"

namespace pqbench {

using Memory = std::unique_ptr<std::byte, std::function<void(std::byte*)>>;

enum class Place : uint8_t { device, pinned_host };

/// Memory, and the bytes that it should repeat: data[i] belongs to pattern[i % period].
struct Region {
  std::byte* data;
  size_t bytes;
  const std::byte* pattern;
  size_t period;
};

struct Mismatch {
  size_t region;
  size_t offset;
};

class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  virtual Executor& executor() = 0;

  /// The stream that all the harness's work is ordered by.
  [[nodiscard]] virtual Stream stream() const = 0;

  /// Until the device is idle, in every stream.
  virtual void wait() = 0;

  /// Aligned to 256 bytes. Throws Unsupported if there is not enough.
  virtual Memory allocate(size_t bytes, Place place) = 0;

  /// Between any two places, ordinary host memory included. Done on return.
  virtual void copy(const Copy& copy) = 0;

  /// Like `copy`, but it does not wait for the stream, and needs no SM.
  virtual void peek(const Copy& copy) = 0;

  // The next three are queued in the stream, and never wait.

  /// Writes the region's pattern, each byte XORed with `mask`.
  virtual void fill(const Region& region, std::byte mask) = 0;
  virtual void mix(const Mixture& mixture) = 0;
  virtual void compare(std::span<const Region> regions) = 0;

  /// What the last `compare` found: the first byte that differs from its pattern, in the first
  /// region that has one.
  virtual std::optional<Mismatch> first_mismatch() = 0;
};

DeviceFacts describe_processor();

std::unique_ptr<Device> open_host_device(Backend backend, const Generation* generation = nullptr);
std::unique_ptr<Device> open_gpu(unsigned index);

/// The index counts only for `cuda`, and the generation for `emulator`. Throws DeviceError if the
/// device is unusable.
inline std::unique_ptr<Device> open_device(Backend backend, unsigned index = 0,
                                           const Generation* generation = nullptr) {
  return backend == Backend::cuda ? open_gpu(index) : open_host_device(backend, generation);
}

}  // namespace pqbench
