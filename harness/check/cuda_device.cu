// The `cuda` back end.
#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <limits>

#include "base/errors.hpp"
#include "harness/check/device.hpp"
#include "runtime/cuda/advice.hpp"
#include "runtime/cuda/runner.hpp"

namespace pqbench {
namespace {

using cuda::check;

unsigned attribute(cudaDeviceAttr which, unsigned card) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, static_cast<int>(card)));
  return value;
}

DeviceFacts describe_card(unsigned card) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, static_cast<int>(card)));
  int driver = 0;
  check(cudaDriverGetVersion(&driver));
  std::array<char, 32> pci_address{};
  check(cudaDeviceGetPCIBusId(pci_address.data(), pci_address.size(), static_cast<int>(card)));
  // The clocks come from attributes because CUDA 13 dropped them from cudaDeviceProp.
  return {.name = properties.name,
          .memory_bytes = properties.totalGlobalMem,
          .architecture = 10 * properties.major + properties.minor,
          .sm_count = properties.multiProcessorCount,
          .sm_clock_mhz = attribute(cudaDevAttrClockRate, card) / 1000,
          .memory_clock_mhz = attribute(cudaDevAttrMemoryClockRate, card) / 1000,
          .l2_bytes = properties.l2CacheSize,
          .driver_version = driver,
          .pci_address = pci_address.data()};
}

/// Calls `visit(i, i % period)` for every i < count, with two divisions a thread in all.
template <class Visit>
__device__ void for_each_in_pattern(size_t count, size_t period, Visit visit) {
  const size_t step = size_t{gridDim.x} * blockDim.x;
  const size_t phase_step = step % period;
  size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  for (size_t phase = i % period; i < count; i += step) {
    visit(i, phase);
    phase += phase_step;
    phase -= phase >= period ? period : 0;
  }
}

template <class Word>
__global__ void fill_kernel(Region region, Word mask) {
  for_each_in_pattern(region.bytes / sizeof(Word), region.period / sizeof(Word),
                      [&](size_t i, size_t phase) {
                        reinterpret_cast<Word*>(region.data)[i] =
                            reinterpret_cast<const Word*>(region.pattern)[phase] ^ mask;
                      });
}

/// A mismatch as one number, so that the least is the first: the region, then 48 bits of offset.
using MismatchKey = unsigned long long;
constexpr unsigned offset_bits = 48;
constexpr MismatchKey no_mismatch = std::numeric_limits<MismatchKey>::max();

template <class Word>
__global__ void compare_kernel(Region region, MismatchKey region_key, MismatchKey* first) {
  MismatchKey least = no_mismatch;
  for_each_in_pattern(
      region.bytes / sizeof(Word), region.period / sizeof(Word), [&](size_t i, size_t phase) {
        const Word difference = reinterpret_cast<const Word*>(region.data)[i] ^
                                reinterpret_cast<const Word*>(region.pattern)[phase];
        if (difference != 0 && least == no_mismatch) {
          least = region_key + i * sizeof(Word) + (__ffsll(difference) - 1) / 8;
        }
      });
  if (least != no_mismatch) {
    atomicMin(first, least);
  }
}

bool is_in_whole_words(const Region& region) {
  return (reinterpret_cast<uintptr_t>(region.data) | reinterpret_cast<uintptr_t>(region.pattern) |
          region.bytes | region.period) %
             sizeof(uint64_t) ==
         0;
}

/// Everything is ordered by the default stream, as it was called.
class Card final : public Device {
 public:
  explicit Card(unsigned index) : index_(index), facts_(describe_card(index)) {
    check(cudaSetDevice(static_cast<int>(index)));
    cudaFuncAttributes attributes{};
    const cudaError_t status = cudaFuncGetAttributes(&attributes, fill_kernel<uint8_t>);
    if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction) {
      throw DeviceError(
          wrong_architecture_advice(facts_.name, *facts_.architecture, PQ_ARCHITECTURES));
    }
    if (status == cudaErrorUnsupportedPtxVersion) {
      throw DeviceError(old_driver_advice(*facts_.driver_version, CUDART_VERSION));
    }
    check(status);
    flush_buffer_ = allocate(flush_bytes(), Place::device);
    first_mismatch_ = allocate(sizeof(MismatchKey), Place::device);
  }

  unsigned sm_count() const override { return *facts_.sm_count; }

  KernelFacts prepare(const Kernel& kernel, unsigned block) override {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, kernel.gpu_entry));
    if (static_cast<unsigned>(attributes.ptxVersion) < kernel.traits.min_architecture) {
      throw Unsupported("the method needs sm_" + std::to_string(kernel.traits.min_architecture) +
                        "; the card is sm_" + std::to_string(*facts_.architecture) +
                        " and runs code built for sm_" + std::to_string(attributes.ptxVersion));
    }
    const size_t shared = kernel.traits.shared_bytes(block);
    const unsigned most_shared = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, index_);
    if (shared > most_shared) {
      throw Unsupported("a block of " + std::to_string(block) + " needs " + std::to_string(shared) +
                        " bytes of shared memory; the card has " + std::to_string(most_shared));
    }
    check(cudaFuncSetAttribute(kernel.gpu_entry, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(most_shared)));
    int blocks_per_sm = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, kernel.gpu_entry,
                                                        static_cast<int>(block), shared));
    if (blocks_per_sm == 0) {
      throw Unsupported("a block of " + std::to_string(block) + " does not fit on an SM");
    }
    return {.registers = attributes.numRegs, .resident_blocks = blocks_per_sm * sm_count()};
  }

  Memory allocate(size_t bytes, Place place) override {
    const bool on_card = place == Place::device;
    void* memory = nullptr;
    const cudaError_t status =
        on_card ? cudaMalloc(&memory, bytes) : cudaMallocHost(&memory, bytes);
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();  // Clears it: the card is still usable.
      throw Unsupported(on_card ? "the batch does not fit in the card's memory"
                                : "the batch does not fit in pinned host memory");
    }
    check(status);
    return {static_cast<std::byte*>(memory), on_card ? cudaFree : cudaFreeHost};
  }

  void copy(const Copy& copy) override {
    check(cudaMemcpy(copy.to, copy.from, copy.bytes, cudaMemcpyDefault));
  }

  void fill(const Region& region, std::byte mask) override {
    if (is_in_whole_words(region)) {
      fill_kernel<<<blocks_for(region), block_threads>>>(
          region, static_cast<uint64_t>(mask) * 0x0101010101010101);
    } else {
      fill_kernel<<<blocks_for(region), block_threads>>>(region, static_cast<uint8_t>(mask));
    }
    check(cudaGetLastError());
  }

  std::optional<Mismatch> find_mismatch(std::span<const Region> regions) override {
    auto* first = reinterpret_cast<MismatchKey*>(first_mismatch_.get());
    check(cudaMemsetAsync(first, 0xFF, sizeof(MismatchKey)));
    for (size_t index = 0; index < regions.size(); ++index) {
      const Region& region = regions[index];
      const auto compare =
          is_in_whole_words(region) ? compare_kernel<uint64_t> : compare_kernel<uint8_t>;
      compare<<<blocks_for(region), block_threads>>>(region, index << offset_bits, first);
      check(cudaGetLastError());
    }
    MismatchKey key = 0;
    check(cudaMemcpy(&key, first, sizeof key, cudaMemcpyDeviceToHost));
    if (key == no_mismatch) {
      return std::nullopt;
    }
    return Mismatch{key >> offset_bits, key % (MismatchKey{1} << offset_bits)};
  }

  void flush_cache() override { check(cudaMemsetAsync(flush_buffer_.get(), 0, flush_bytes())); }

  std::vector<double> run(const Job& job, Clock clock) override { return runner_.run(job, clock); }

 private:
  static constexpr unsigned block_threads = 256;

  unsigned blocks_for(const Region& region) const {
    return std::min<size_t>(region.bytes / (8 * block_threads) + 1, 8 * sm_count());
  }

  /// Twice the cache, since its replacement is not strictly by age.
  size_t flush_bytes() const { return 2 * *facts_.l2_bytes; }

  unsigned index_;
  DeviceFacts facts_;
  Memory flush_buffer_;
  Memory first_mismatch_;
  cuda::Runner runner_;
};

}  // namespace

std::vector<DeviceFacts> describe_cards() {
  int driver = 0;
  cudaDriverGetVersion(&driver);  // Leaves 0 where there is no driver.
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorNoDevice || status == cudaErrorStubLibrary ||
      (status == cudaErrorInsufficientDriver && driver == 0)) {
    return {};
  }
  if (status == cudaErrorInsufficientDriver) {
    throw DeviceError(old_driver_advice(driver, CUDART_VERSION));
  }
  check(status);
  std::vector<DeviceFacts> cards;
  for (int card = 0; card < count; ++card) {
    cards.push_back(describe_card(card));
  }
  return cards;
}

/// The default stream, by the name that means the same under any compiler flags.
void* timed_stream() { return cudaStreamLegacy; }

std::unique_ptr<Device> open_card(unsigned index) { return std::make_unique<Card>(index); }

}  // namespace pqbench
