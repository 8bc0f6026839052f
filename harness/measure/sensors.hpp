// A GPU's clock, throttling and energy, from NVML. It is loaded at run time, since a machine may
// lack it or deny it.
#pragma once

#include <optional>
#include <string>

namespace pqbench {

class Sensors {
 public:
  /// Without the library, or the GPU in it, every reading is empty.
  explicit Sensors(const std::string& pci_address, const char* library = "libnvidia-ml.so.1");

  [[nodiscard]] std::optional<unsigned> sm_clock_mhz() const;

  /// Whether power or heat is holding the clock down.
  [[nodiscard]] std::optional<bool> is_held_back() const;

  /// A counter that moves some ten times a second.
  [[nodiscard]] std::optional<double> energy_joules() const;

 private:
  /// Calls an NVML function whose last parameter takes its result.
  template <class Result, class... Arguments>
  std::optional<Result> ask(const char* function, Arguments... arguments) const;

  void* library_;  ///< Never closed: NVML keeps threads of its own.
  void* gpu_ = nullptr;
};

}  // namespace pqbench
