#include "library/python/memory.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "base/sizes.hpp"
#include "include/pqbench/batch.h"
#include "library/current_gpu.hpp"

namespace pqbench::python {
namespace {

using cuda::check;
using library::CurrentGpu;

template <class Work>
void on_gpu(GpuIndex gpu, Work work) {
  const CurrentGpu current(gpu);
  check(current.status());
  work();
}

cudaError_t keep_up_to(cudaMemPool_t pool, uint64_t bytes) {
  return cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytes);
}

/// CUDA lets a pool be destroyed before its blocks are free, but driver 580 then crashes at the
/// next synchronization. So each block shares its pool, and this waits for the last to be freed.
void destroy(cudaMemPool_t pool, GpuIndex gpu) {
  const CurrentGpu current(gpu);
  cudaStreamSynchronize(cudaStreamLegacy);
  cudaMemPoolDestroy(pool);
}

}  // namespace

Pool::Pool(GpuIndex index) : gpu(index) {
  if (gpu) {
    on_gpu(gpu, [&] {
      cudaMemPoolProps properties{};
      properties.allocType = cudaMemAllocationTypePinned;
      properties.location.type = cudaMemLocationTypeDevice;
      properties.location.id = static_cast<int>(*gpu);
      cudaMemPool_t pool = nullptr;
      check(cudaMemPoolCreate(&pool, &properties));
      pool_ = {pool, [index](cudaMemPool_t unused) { destroy(unused, index); }};
      check(keep_up_to(pool, UINT64_MAX));
    });
  }
}

/// The blocks that outlast it then hold only their own memory.
Pool::~Pool() {
  if (gpu) {
    const CurrentGpu current(gpu);
    keep_up_to(pool_.get(), 0);
    cudaMemPoolTrimTo(pool_.get(), 0);
  }
}

Block::Block(const Pool& pool, size_t bytes) : gpu(pool.gpu), pool_(pool.pool_) {
  // An empty array has an address too, by which a consumer finds its device.
  const size_t whole = round_up(std::max<size_t>(bytes, 1), PQBENCH_WORKSPACE_ALIGNMENT);
  void* memory = nullptr;
  if (gpu) {
    on_gpu(gpu, [&] {
      const cudaError_t status =
          cudaMallocFromPoolAsync(&memory, whole, pool_.get(), cudaStreamLegacy);
      check(status == cudaErrorMemoryAllocation ? cudaSuccess : status);
    });
  } else {
    memory = std::aligned_alloc(PQBENCH_WORKSPACE_ALIGNMENT, whole);
  }
  if (memory == nullptr) {
    throw OutOfMemory();
  }
  data_ = static_cast<std::byte*>(memory);
}

Block::~Block() {
  if (!gpu) {
    explicit_bzero(data_, copied_bytes_);
    std::free(data_);
    return;
  }
  const CurrentGpu current(gpu);
  // A consumer lets go while its work is still queued, and its stream may be gone by now.
  if (is_in_other_streams_) {
    cudaDeviceSynchronize();
  }
  if (copied_bytes_ > 0) {
    cudaMemsetAsync(data_, 0, copied_bytes_, cudaStreamLegacy);
  }
  cudaFreeAsync(data_, cudaStreamLegacy);
}

void Block::copy_from(const void* from, size_t bytes) {
  copied_bytes_ = bytes;
  if (gpu) {
    on_gpu(gpu, [&] { check(cudaMemcpy(data_, from, bytes, cudaMemcpyDefault)); });
  } else {
    std::memcpy(data_, from, bytes);
  }
}

void Block::download(void* to, size_t offset, size_t bytes) const {
  if (gpu) {
    on_gpu(gpu, [&] { check(cudaMemcpy(to, data_ + offset, bytes, cudaMemcpyDeviceToHost)); });
  } else {
    std::memcpy(to, data_ + offset, bytes);
  }
}

void Block::lend_to(intptr_t stream) {
  // DLPack's 1 and 2 are CUDA's own handles for those streams.
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  auto* const handle = reinterpret_cast<cudaStream_t>(stream);
  if (!gpu || handle == nullptr || handle == cudaStreamLegacy) {
    return;
  }
  is_in_other_streams_ = true;
  if (stream != -1) {
    on_gpu(gpu, [&] {
      cuda::wait_for(handle, cudaStreamLegacy, cuda::make_event(cudaEventDisableTiming));
    });
  }
}

Mark::Mark(const Pool& pool) : gpu_(pool.gpu) {
  if (gpu_) {
    on_gpu(gpu_, [&] {
      event_ = cuda::make_event(cudaEventDisableTiming);
      check(cudaEventRecord(event_.get(), cudaStreamLegacy));
    });
  }
}

Mark::~Mark() {
  if (gpu_) {
    const CurrentGpu current(gpu_);
    cudaEventSynchronize(event_.get());
    event_.reset();
  }
}

bool Mark::is_passed() const {
  const CurrentGpu current(gpu_);
  return !gpu_ || cudaEventQuery(event_.get()) != cudaErrorNotReady;
}

}  // namespace pqbench::python
