// The `cpu` and `emulator` back ends, whose device is the host.
#include <algorithm>
#include <chrono>
#include <cstring>
#include <fstream>
#include <new>
#include <utility>

#include "base/errors.hpp"
#include "base/host_memory.hpp"
#include "base/parallel.hpp"
#include "harness/check/device.hpp"
#include "kernels/hw/emulated/emulator.hpp"

namespace pqbench {
namespace {

class HostDevice : public Device {
 public:
  /// The emulator poses as a very small card.
  [[nodiscard]] unsigned sm_count() const override { return 2; }

  KernelFacts prepare(const Kernel& /*kernel*/, unsigned /*block*/) override {
    return {.resident_blocks = sm_count()};
  }

  Memory allocate(size_t bytes, Place /*place*/) override {
    constexpr std::align_val_t alignment{256};
    // Linux promises more memory than it has, and kills the process that takes it up.
    const bool fits = allocated_ + bytes <= budget_;
    void* memory = fits ? operator new(bytes, alignment, std::nothrow) : nullptr;
    if (memory == nullptr) {
      throw Unsupported("the batch does not fit in the host's memory");
    }
    allocated_ += bytes;
    return {static_cast<std::byte*>(memory), [this, bytes](std::byte* freed) {
              operator delete(freed, alignment);
              allocated_ -= bytes;
            }};
  }

  void copy(const Copy& copy) override { std::memcpy(copy.to, copy.from, copy.bytes); }

  void fill(const Region& region, std::byte mask) override {
    for (size_t start = 0; start < region.bytes; start += region.period) {
      std::transform(region.pattern, region.pattern + std::min(region.period, region.bytes - start),
                     region.data + start, [mask](std::byte value) { return value ^ mask; });
    }
  }

  std::optional<Mismatch> find_mismatch(std::span<const Region> regions) override {
    for (size_t index = 0; index < regions.size(); ++index) {
      const Region& region = regions[index];
      for (size_t start = 0; start < region.bytes; start += region.period) {
        const std::byte* first = region.data + start;
        const size_t bytes = std::min(region.period, region.bytes - start);
        if (std::memcmp(first, region.pattern, bytes) != 0) {
          const std::byte* wrong = std::mismatch(first, first + bytes, region.pattern).first;
          return Mismatch{index, static_cast<size_t>(wrong - region.data)};
        }
      }
    }
    return std::nullopt;
  }

  /// The reference is bound by arithmetic, and a process cannot flush the processor's caches.
  void flush_cache() override {}

  /// The host has no copies to make, and the reference has one stage: both clocks read the same.
  std::vector<double> run(const Job& job, Clock /*clock*/) override {
    const auto start = std::chrono::steady_clock::now();
    execute(job);
    const std::chrono::duration<double, std::nano> elapsed =
        std::chrono::steady_clock::now() - start;
    return {elapsed.count()};
  }

 private:
  virtual void execute(const Job& job) {
    for (const Slice& slice : job.slices) {
      for (const Launch& launch : slice.launches) {
        launch.kernel.host_entry(launch.arguments.data());
      }
    }
  }

  size_t budget_ = usable_memory() / 4 * 3;
  size_t allocated_ = 0;
};

#ifdef PQ_HAS_EMULATOR
/// Runs successive jobs in opposite thread orders, and their branches as early and as late as they
/// may come, so that a missing barrier or join shows.
class EmulatedDevice final : public HostDevice {
  void execute(const Job& job) override {
    const bool is_early = jobs_++ % 2 == 0;
    const auto order = is_early ? emulator::Order::ascending : emulator::Order::descending;
    std::vector<const Launch*> put_off;
    const auto join = [&] {
      for (const Launch* launch : std::exchange(put_off, {})) {
        emulator::run(*launch, order);
      }
    };
    for (const Slice& slice : job.slices) {
      for (const Launch& launch : slice.launches) {
        if (launch.joins) {
          join();
        }
        if (is_early || launch.branch == 0) {
          emulator::run(launch, order);
        } else {
          put_off.push_back(&launch);
        }
      }
      join();
    }
  }

  unsigned jobs_ = 0;
};
#endif

}  // namespace

DeviceFacts describe_processor() {
  DeviceFacts facts{.name = "unknown processor", .memory_bytes = physical_memory()};
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    const size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) {
      facts.name = line.substr(colon + 2);
      break;
    }
  }
  return facts;
}

std::unique_ptr<Device> open_host_device(Backend backend) {
  if (backend == Backend::cpu) {
    return std::make_unique<HostDevice>();
  }
#ifdef PQ_HAS_EMULATOR
  return std::make_unique<EmulatedDevice>();
#else
  throw DeviceError(
      "this build has no emulator: install Boost.Context (libboost-context-dev) and build again");
#endif
}

}  // namespace pqbench
