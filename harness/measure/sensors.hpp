// A GPU's clock, throttling and energy, from NVML. It is loaded at run time, since a machine may
// lack it or deny it.
#pragma once

#include <optional>
#include <string>

#include "runtime/cuda/gpus.hpp"

namespace pqbench {

class Sensors {
 public:
  /// Without the library, or the GPU in it, every reading is empty.
  explicit Sensors(const DeviceFacts& gpu, const char* library = "libnvidia-ml.so.1");

  /// Such as "580.82.07".
  [[nodiscard]] std::optional<std::string> driver_release() const;

  [[nodiscard]] std::optional<unsigned> sm_clock_mhz() const;

  /// Whether power or heat is holding the clock down.
  [[nodiscard]] std::optional<bool> is_held_back() const;

  /// A counter that moves some ten times a second. It is the whole GPU's, so a partition has none.
  [[nodiscard]] std::optional<double> energy_joules() const;

 private:
  /// Calls an NVML function whose last parameter takes its result.
  template <class Result, class... Arguments>
  std::optional<Result> ask(const char* function, Arguments... arguments) const;

  void* library_;  ///< Never closed: NVML keeps threads of its own.
  void* gpu_ = nullptr;
  bool is_partition_;
};

}  // namespace pqbench
