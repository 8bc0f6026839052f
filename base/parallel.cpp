#include "base/parallel.hpp"

#include <sched.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <new>
#include <thread>
#include <vector>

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
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    return CPU_COUNT(&allowed);
  }
  return std::max(1U, std::thread::hardware_concurrency());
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

uint64_t heartbeats() { return beat_counter().load(std::memory_order_relaxed); }

}  // namespace pqbench
