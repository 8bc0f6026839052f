// What a GPU's sensors say of a measurement.
#pragma once

#include <chrono>
#include <functional>
#include <vector>

#include "harness/measure/sensors.hpp"

namespace pqbench {

/// The SM clock over a configuration's samples.
class ClockWatch {
 public:
  ClockWatch(const Sensors& sensors, unsigned rated_mhz)
      : sensors_(sensors), rated_mhz_(rated_mhz) {}

  /// For after each sample. It asks the sensors only now and then, since they are slow.
  void look();

  [[nodiscard]] std::optional<unsigned> median_mhz() const;

  /// Whether power or heat ever held the clock down, or it ran under 90% of its rating.
  [[nodiscard]] std::optional<bool> throttled() const;

 private:
  const Sensors& sensors_;
  unsigned rated_mhz_;
  std::chrono::steady_clock::time_point next_look_;
  std::vector<unsigned> clocks_mhz_;
  bool was_held_back_ = false;
};

/// The energy of one call of `work`, which is repeated without a pause for somewhat more than the
/// window. The window starts and ends on steps of the counter, so their size does not matter. Empty
/// if there is no counter, or it stands still.
std::optional<double> measure_joules(const Sensors& sensors, const std::function<void()>& work,
                                     std::chrono::duration<double> window);

}  // namespace pqbench
