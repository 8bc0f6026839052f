// What the library asks of a GPU beyond running a plan. The emulator stands in for one, so all that
// lies above this is tested without a GPU.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "library/adapters.hpp"
#include "runtime/executor.hpp"

namespace pqbench::library {

using Span = std::span<std::byte>;
/// Aligned to 256 bytes.
using Memory = std::unique_ptr<std::byte, void (*)(void*)>;

enum class Place : uint8_t { device, pinned_host };

/// Like its executor, it is for one thread at a time. A GPU must be that thread's current one.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  [[nodiscard]] virtual Backend backend() const = 0;
  /// As a file of tuned schedules has it.
  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual Adapters adapters() const = 0;
  virtual Executor& executor() = 0;

  /// These three queue their work, and neither allocate nor wait. `written` is for the emulator.
  virtual void launch(const Kernel& kernel, Shape shape, void* arguments, Span written,
                      Stream stream) = 0;
  virtual void fill(Span memory, uint8_t value, Stream stream) = 0;
  virtual void copy(const Copy& copy, Stream stream) = 0;

  virtual bool is_capturing(Stream stream) = 0;
  /// Whether its kernels could use this address.
  virtual bool reaches(const void* address) = 0;
  virtual bool host_reaches(const void* address) = 0;
  virtual bool is_pinned(Span memory) = 0;

  /// Throws std::bad_alloc.
  virtual Memory allocate(size_t bytes, Place place) = 0;
  /// One that waits for no other.
  virtual Stream own_stream() = 0;
  virtual void wait(Stream stream) = 0;
  /// After a failure, which may have left work in streams that were never joined.
  virtual void wait_for_all_streams() noexcept = 0;
};

/// Throws DeviceError, with what to do about it, unless there is a GPU of this index.
void require_gpu(unsigned index);
std::unique_ptr<Device> open_gpu(unsigned index);
std::unique_ptr<Device> open_emulator();

}  // namespace pqbench::library
