#include "harness/measure/gpu_state.hpp"

#include <algorithm>
#include <future>
#include <thread>

namespace pqbench {
namespace {

using namespace std::chrono_literals;
using Time = std::chrono::steady_clock::time_point;
using Seconds = std::chrono::duration<double>;

Time now() { return std::chrono::steady_clock::now(); }

struct Step {
  Time time;
  double joules;
};

std::optional<Step> next_step(const Sensors& sensors, Seconds patience) {
  const std::optional<double> before = sensors.energy_joules();
  for (const Time start = now(); before && now() - start < patience;) {
    std::this_thread::sleep_for(1ms);
    if (const std::optional<double> joules = sensors.energy_joules(); joules && joules != before) {
      return Step{now(), *joules};
    }
  }
  return std::nullopt;
}

std::optional<double> mean_watts(const Sensors& sensors, Seconds window) {
  std::this_thread::sleep_for(window / 4);  // For the GPU to reach its power under this load.
  const std::optional<Step> first = next_step(sensors, window);
  if (!first) {
    return std::nullopt;
  }
  std::this_thread::sleep_for(window);
  const std::optional<Step> last = next_step(sensors, window);
  if (!last) {
    return std::nullopt;
  }
  return (last->joules - first->joules) / Seconds(last->time - first->time).count();
}

}  // namespace

void ClockWatch::look() {
  if (now() < next_look_) {
    return;
  }
  if (const std::optional<unsigned> mhz = sensors_.sm_clock_mhz()) {
    clocks_mhz_.insert(std::ranges::upper_bound(clocks_mhz_, *mhz), *mhz);
    was_held_back_ |= sensors_.is_held_back().value_or(false);
  }
  next_look_ = now() + 20ms;
}

std::optional<unsigned> ClockWatch::median_mhz() const {
  return clocks_mhz_.empty() ? std::nullopt : std::optional(clocks_mhz_[clocks_mhz_.size() / 2]);
}

std::optional<bool> ClockWatch::throttled() const {
  const std::optional<unsigned> mhz = median_mhz();
  return mhz ? std::optional(was_held_back_ || 10 * *mhz < 9 * rated_mhz_) : std::nullopt;
}

std::optional<double> measure_joules(const Sensors& sensors, const std::function<void()>& work,
                                     Seconds window) {
  if (!sensors.energy_joules()) {
    return std::nullopt;
  }
  auto reading = std::async(std::launch::async, mean_watts, std::cref(sensors), window);
  const Time start = now();
  double calls = 0;
  do {
    work();
    ++calls;
  } while (reading.wait_for(0s) != std::future_status::ready);
  const Seconds elapsed = now() - start;
  const std::optional<double> watts = reading.get();
  return watts ? std::optional(*watts * elapsed.count() / calls) : std::nullopt;
}

}  // namespace pqbench
