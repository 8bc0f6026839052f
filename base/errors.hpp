#pragma once

#include <stdexcept>

namespace pqbench {

/// Bad usage or an unreadable input.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A problem with the device, the driver or the build. The process may be unable to go on.
struct DeviceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A configuration that this device cannot run. Others may still run.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A kernel broke a rule that only the emulator checks: a range, a declared write, or a barrier.
struct KernelFault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace pqbench
