// The memory of the `cpu` and `emulator` back ends, whose device is the host.
#include <algorithm>
#include <cstring>
#include <new>

#include "base/errors.hpp"
#include "base/host.hpp"
#include "base/parallel.hpp"
#include "harness/check/device.hpp"

namespace pqbench {
namespace {

class HostDevice final : public Device {
 public:
  explicit HostDevice(std::unique_ptr<Executor> executor) : executor_(std::move(executor)) {}

  Executor& executor() override { return *executor_; }
  [[nodiscard]] Stream stream() const override { return nullptr; }
  void wait() override {}

  Memory allocate(size_t bytes, Place /*place*/) override {
    constexpr std::align_val_t alignment{256};
    void* memory = budget_.allows(bytes) ? operator new(bytes, alignment, std::nothrow) : nullptr;
    if (memory == nullptr) {
      throw Unsupported("the batch does not fit in the host's memory");
    }
    budget_.take(bytes);
    return {static_cast<std::byte*>(memory), [this, bytes](std::byte* freed) {
              operator delete(freed, alignment);
              budget_.give_back(bytes);
            }};
  }

  void copy(const Copy& copy) override { std::memcpy(copy.to, copy.from, copy.bytes); }

  void peek(const Copy& wanted) override { copy(wanted); }

  void fill(const Region& region, std::byte mask) override {
    for (size_t start = 0; start < region.bytes; start += region.period) {
      std::transform(region.pattern, region.pattern + std::min(region.period, region.bytes - start),
                     region.data + start, [mask](std::byte value) { return value ^ mask; });
    }
  }

  /// On this thread. One that has slept for helpers wakes up cold, and the timed run that follows
  /// would look like skipped work.
  void mix(const Mixture& mixture) override {
    for (size_t item = 0; item < mixture.items; ++item) {
      for (size_t at = 0; at < mixture.item_bytes; at += mixture.piece_bytes) {
        std::memcpy(mixture.data + item * mixture.item_bytes + at,
                    mixture.donors + mixture.source(item, at),
                    std::min<size_t>(mixture.piece_bytes, mixture.item_bytes - at));
      }
      heartbeat();
    }
  }

  void compare(std::span<const Region> regions) override { mismatch_ = find_mismatch(regions); }
  std::optional<Mismatch> first_mismatch() override { return mismatch_; }

 private:
  static std::optional<Mismatch> find_mismatch(std::span<const Region> regions) {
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

  std::unique_ptr<Executor> executor_;
  std::optional<Mismatch> mismatch_;
  MemoryBudget budget_;
};

}  // namespace

DeviceFacts describe_processor() {
  return {.name = processor_name(), .memory_bytes = physical_memory()};
}

std::unique_ptr<Device> open_host_device(Backend backend, const Generation* generation) {
  return std::make_unique<HostDevice>(make_host_executor(backend, generation));
}

}  // namespace pqbench
