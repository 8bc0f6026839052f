#include "harness/measure/sensors.hpp"

#include <dlfcn.h>

#include <array>

namespace pqbench {
namespace {

// From NVML's reference manual, so that building needs none of it.
constexpr int success = 0;
constexpr int sm_clock = 1;
/// The power cap, the hardware's slowdown, both thermal slowdowns, and the power brake.
constexpr unsigned long long power_and_heat = 0x04 | 0x08 | 0x20 | 0x40 | 0x80;

template <class... Arguments>
bool call(void* library, const char* function, Arguments... arguments) {
  void* symbol = library != nullptr ? dlsym(library, function) : nullptr;
  return symbol != nullptr &&
         reinterpret_cast<int (*)(Arguments...)>(symbol)(arguments...) == success;
}

}  // namespace

Sensors::Sensors(const DeviceFacts& gpu, const char* library)
    : library_(dlopen(library, RTLD_NOW)), is_partition_(gpu.is_partition()) {
  if (!call(library_, "nvmlInit_v2") ||
      !call(library_, "nvmlDeviceGetHandleByPciBusId_v2", gpu.pci_address->c_str(), &gpu_)) {
    library_ = nullptr;
  }
}

template <class Result, class... Arguments>
std::optional<Result> Sensors::ask(const char* function, Arguments... arguments) const {
  Result result{};
  return call(library_, function, gpu_, arguments..., &result) ? std::optional(result)
                                                               : std::nullopt;
}

std::optional<std::string> Sensors::driver_release() const {
  std::array<char, 80> text{};
  return call(library_, "nvmlSystemGetDriverVersion", text.data(), unsigned{text.size()})
             ? std::optional<std::string>(text.data())
             : std::nullopt;
}

std::optional<unsigned> Sensors::sm_clock_mhz() const {
  return ask<unsigned>("nvmlDeviceGetClockInfo", sm_clock);
}

std::optional<bool> Sensors::is_held_back() const {
  auto reasons = ask<unsigned long long>("nvmlDeviceGetCurrentClocksEventReasons");
  if (!reasons) {
    reasons =
        ask<unsigned long long>("nvmlDeviceGetCurrentClocksThrottleReasons");  // Its old name.
  }
  return reasons ? std::optional((*reasons & power_and_heat) != 0) : std::nullopt;
}

std::optional<double> Sensors::energy_joules() const {
  if (is_partition_) {
    return std::nullopt;
  }
  const auto millijoules = ask<unsigned long long>("nvmlDeviceGetTotalEnergyConsumption");
  return millijoules ? std::optional(static_cast<double>(*millijoules) / 1000) : std::nullopt;
}

}  // namespace pqbench
