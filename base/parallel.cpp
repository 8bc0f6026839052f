#include "base/parallel.hpp"

#include <sched.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <new>
#include <thread>
#include <vector>

#include "base/host.hpp"

namespace pqbench {
namespace {

std::atomic<uint64_t>& beat_counter() {
  static auto* const counter = [] {
    void* page = mmap(nullptr, sizeof(std::atomic<uint64_t>), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED) {
      throw std::bad_alloc();
    }
    return new (page) std::atomic<uint64_t>(0);
  }();
  return *counter;
}

}  // namespace

unsigned cpu_threads() {
  static const unsigned quota = cpu_quota().value_or(UINT_MAX);
  cpu_set_t allowed;
  const unsigned cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                             ? CPU_COUNT(&allowed)
                             : std::thread::hardware_concurrency();
  return std::clamp(cores, 1U, quota);
}

void parallel_for(size_t count, const std::function<void(size_t)>& work) {
  const size_t threads = std::min<size_t>(cpu_threads(), count);
  if (threads == 0) {
    return;
  }
  // Small enough to balance the load and to beat often, large enough not to fight over `next`.
  const size_t chunk = std::clamp<size_t>(count / (16 * threads), 1, 64);
  std::atomic<size_t> next = 0;
  std::exception_ptr failure;
  std::once_flag failed;
  const auto drain = [&] {
    try {
      for (size_t first = next.fetch_add(chunk); first < count; first = next.fetch_add(chunk)) {
        for (size_t i = first; i < std::min(first + chunk, count); ++i) {
          work(i);
        }
        heartbeat();
      }
    } catch (...) {
      next = count;
      std::call_once(failed, [&] { failure = std::current_exception(); });
    }
  };
  {
    std::vector<std::jthread> helpers;
    for (size_t i = 1; i < threads; ++i) {
      helpers.emplace_back(drain);
    }
    drain();
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

void heartbeat() { beat_counter().fetch_add(1, std::memory_order_relaxed); }

std::jthread keep_beating(std::chrono::seconds longest) {
  return std::jthread([longest](const std::stop_token& stop) {
    const auto end = std::chrono::steady_clock::now() + longest;
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any pause;
    while (!stop.stop_requested() && std::chrono::steady_clock::now() < end) {
      heartbeat();
      pause.wait_for(lock, stop, std::chrono::milliseconds(50), [] { return false; });
    }
  });
}

uint64_t heartbeats() { return beat_counter().load(std::memory_order_relaxed); }

}  // namespace pqbench
