// The `cuda` back end's memory. Its kernels share no code with those that they check.
#include <cuda_runtime.h>

#include <algorithm>
#include <limits>

#include "base/errors.hpp"
#include "base/host.hpp"
#include "harness/check/device.hpp"
#include "runtime/cuda/handles.hpp"

namespace pqbench {
namespace {

using cuda::check;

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

__global__ void mix_kernel(Mixture mixture) {
  for (size_t item = blockIdx.x; item < mixture.items; item += gridDim.x) {
    for (uint32_t at = threadIdx.x; at < mixture.item_bytes; at += blockDim.x) {
      mixture.data[item * mixture.item_bytes + at] = mixture.donors[mixture.source(item, at)];
    }
  }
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
class Gpu final : public Device {
 public:
  explicit Gpu(unsigned index)
      : executor_(make_cuda_executor(index)),
        is_integrated_(cuda::attribute(cudaDevAttrIntegrated, index) != 0),
        first_mismatch_(allocate(sizeof(MismatchKey), Place::device)) {}

  Executor& executor() override { return *executor_; }

  /// By the name that means the same under any compiler flags.
  Stream stream() const override { return cudaStreamLegacy; }

  void wait() override { check(cudaDeviceSynchronize()); }

  Memory allocate(size_t bytes, Place place) override {
    const bool on_gpu = place == Place::device;
    const size_t host_bytes = on_gpu && !is_integrated_ ? 0 : bytes;
    void* memory = nullptr;
    cudaError_t status = cudaErrorMemoryAllocation;
    if (host_budget_.allows(host_bytes)) {
      status = on_gpu ? cudaMalloc(&memory, bytes) : cudaMallocHost(&memory, bytes);
    }
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();  // Clears it: the GPU is still usable.
      throw Unsupported(on_gpu ? "the batch does not fit in the GPU's memory"
                               : "the batch does not fit in pinned host memory");
    }
    check(status);
    host_budget_.take(host_bytes);
    return {static_cast<std::byte*>(memory), [this, on_gpu, host_bytes](std::byte* freed) {
              on_gpu ? cudaFree(freed) : cudaFreeHost(freed);
              host_budget_.give_back(host_bytes);
            }};
  }

  void copy(const Copy& copy) override {
    check(cudaMemcpy(copy.to, copy.from, copy.bytes, cudaMemcpyDefault));
  }

  void peek(const Copy& copy) override {
    check(cudaMemcpyAsync(copy.to, copy.from, copy.bytes, cudaMemcpyDefault, aside_.get()));
    check(cudaStreamSynchronize(aside_.get()));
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

  void mix(const Mixture& mixture) override {
    mix_kernel<<<std::min(mixture.items, most_blocks()), block_threads>>>(mixture);
    check(cudaGetLastError());
  }

  void compare(std::span<const Region> regions) override {
    auto* first = reinterpret_cast<MismatchKey*>(first_mismatch_.get());
    check(cudaMemsetAsync(first, 0xFF, sizeof(MismatchKey)));
    for (size_t index = 0; index < regions.size(); ++index) {
      const Region& region = regions[index];
      const auto kernel =
          is_in_whole_words(region) ? compare_kernel<uint64_t> : compare_kernel<uint8_t>;
      kernel<<<blocks_for(region), block_threads>>>(region, index << offset_bits, first);
      check(cudaGetLastError());
    }
  }

  std::optional<Mismatch> first_mismatch() override {
    MismatchKey key = 0;
    check(cudaMemcpy(&key, first_mismatch_.get(), sizeof key, cudaMemcpyDeviceToHost));
    if (key == no_mismatch) {
      return std::nullopt;
    }
    return Mismatch{key >> offset_bits, key % (MismatchKey{1} << offset_bits)};
  }

 private:
  static constexpr unsigned block_threads = 256;

  size_t most_blocks() const { return 8 * executor_->properties().sm_count; }

  unsigned blocks_for(const Region& region) const {
    return std::min(region.bytes / (8 * block_threads) + 1, most_blocks());
  }

  std::unique_ptr<Executor> executor_;
  bool is_integrated_;  ///< Its memory is the host's, as on a Jetson or a GB10.
  MemoryBudget host_budget_;
  Memory first_mismatch_;
  cuda::Owned<cudaStream_t> aside_ = cuda::make_stream();
};

}  // namespace

std::unique_ptr<Device> open_gpu(unsigned index) { return std::make_unique<Gpu>(index); }

}  // namespace pqbench
