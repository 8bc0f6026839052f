// What the harness needs of a back end: memory, launches, and checking where the data lies.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/job.hpp"

namespace pqbench {

/// A card, or the processor. What a processor lacks is empty.
struct DeviceFacts {
  std::string name;
  size_t memory_bytes = 0;
  std::optional<unsigned> architecture{};  ///< 90 for compute capability 9.0.
  std::optional<unsigned> sm_count{};
  std::optional<unsigned> sm_clock_mhz{};
  std::optional<unsigned> memory_clock_mhz{};
  std::optional<size_t> l2_bytes{};
  std::optional<unsigned> driver_version{};  ///< The newest CUDA that it runs: 13000 for 13.0.
  std::optional<std::string> pci_address{};
};

struct KernelFacts {
  std::optional<unsigned> registers{};
  unsigned resident_blocks = 0;  ///< How many the whole device holds at once.
};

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

  [[nodiscard]] virtual unsigned sm_count() const = 0;

  /// Throws Unsupported if the device cannot run the kernel in blocks of this size.
  virtual KernelFacts prepare(const Kernel& kernel, unsigned block) = 0;

  /// Aligned to 256 bytes. Throws Unsupported if there is not enough.
  virtual Memory allocate(size_t bytes, Place place) = 0;

  /// Between any two places, ordinary host memory included. Done on return.
  virtual void copy(const Copy& copy) = 0;

  /// Writes the region's pattern, each byte XORed with `mask`.
  virtual void fill(const Region& region, std::byte mask) = 0;

  /// The first byte that differs from its pattern, in the first region that has one.
  virtual std::optional<Mismatch> find_mismatch(std::span<const Region> regions) = 0;

  virtual void flush_cache() = 0;

  /// Nanoseconds for the job, or for each stage: the copies in if there are any, each launch, and
  /// the copies out if there are any.
  virtual std::vector<double> run(const Job& job, Clock clock) = 0;
};

DeviceFacts describe_processor();
std::unique_ptr<Device> open_host_device(Backend backend);

/// Empty where there is no NVIDIA card or driver. Throws DeviceError if the driver is unusable.
std::vector<DeviceFacts> describe_cards();

/// The cudaStream_t that a card's jobs run in.
void* timed_stream();

/// Throws DeviceError if the card is unusable.
std::unique_ptr<Device> open_card(unsigned index);

}  // namespace pqbench
