// A kernel that holds a stream until the host lets it go. All that is queued behind it then runs at
// the GPU's own pace, however slowly the host queued it.
#pragma once

#include <chrono>

#include "harness/check/device.hpp"

namespace pqbench {

/// It is closed while it exists, and one exists at a time.
class Gate {
 public:
  /// With `whole_gpu` it fills every SM, so that no stream at all can start a kernel.
  enum class Width : uint8_t { stream, whole_gpu };

  /// Pinned memory that the host and the kernel talk through.
  static Memory make_flags(Device& gpu);

  /// A host that waits for what lies behind the gate would wait for ever, so after `patience` the
  /// gate opens by itself.
  Gate(Device& gpu, const Memory& flags, std::chrono::nanoseconds patience,
       Width width = Width::stream);
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate();

  /// False once it has run out of patience.
  [[nodiscard]] bool is_closed() const;

  /// Opens it, and waits until the GPU is idle. True if it had stayed closed until now.
  bool open();

  struct Flags;

 private:
  Device& gpu_;
  volatile Flags* flags_;
};

/// Far longer than the host needs to queue a job that takes so long when nothing holds it.
std::chrono::nanoseconds patience_for(double call_ns);

}  // namespace pqbench
