// Stands in for NVML, with a GPU that draws 100 W. FAKE_NVML says what ails it: `denied`,
// `idling`, `capped`, or `stuck` for its energy counter.
#include <chrono>
#include <cstdlib>
#include <string_view>

namespace {

bool is(std::string_view ailment) {
  const char* value = std::getenv("FAKE_NVML");
  return value != nullptr && value == ailment;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVML's.
extern "C" {

int nvmlInit_v2() {
  constexpr int no_permission = 4;
  return is("denied") ? no_permission : 0;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char* /*address*/, void** gpu) {
  *gpu = nullptr;
  return 0;
}

int nvmlSystemGetDriverVersion(char* text, unsigned room) {
  text[std::string_view("570.86.15").copy(text, room - 1)] = '\0';
  return 0;
}

int nvmlDeviceGetClockInfo(void* /*GPU*/, int /*clock*/, unsigned* mhz) {
  *mhz = is("idling") ? 210 : 1980;
  return 0;
}

/// An idle GPU gives a reason too, which is no throttling.
int nvmlDeviceGetCurrentClocksThrottleReasons(void* /*GPU*/, unsigned long long* reasons) {
  *reasons = is("capped") ? 0x4 : 0x1;
  return 0;
}

int nvmlDeviceGetTotalEnergyConsumption(void* /*GPU*/, unsigned long long* millijoules) {
  const auto steps =
      std::chrono::steady_clock::now().time_since_epoch() / std::chrono::milliseconds(50);
  *millijoules = is("stuck") ? 1 : steps * 5000;
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
