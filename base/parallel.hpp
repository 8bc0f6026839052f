// The host's cores, and the sign of life that tells long work from a hang.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <thread>

namespace pqbench {

/// The cores that this process may use, or as many as its control group has time for.
unsigned cpu_threads();

/// Calls `work(i)` for every i < count, on all cores. Rethrows the first exception.
void parallel_for(size_t count, const std::function<void(size_t)>& work);

/// Says that a piece of work has ended. parallel_for does so itself.
void heartbeat();

/// Beats until the thread is destroyed, for a call that may rightly take long and gives no sign.
std::jthread keep_beating(std::chrono::seconds longest);

/// Heartbeats so far, counting those of processes forked after the first call.
uint64_t heartbeats();

}  // namespace pqbench
