#include <cuda_runtime.h>

#include <algorithm>
#include <cuda/std/chrono>
#include <thread>

#include "harness/measure/timer/gate.hpp"
#include "runtime/cuda/handles.hpp"

namespace pqbench {

struct Gate::Flags {
  uint32_t is_open;
  uint32_t gave_up;
};

namespace {

using namespace std::chrono_literals;

__global__ void wait_for_host(volatile Gate::Flags* flags, int64_t patience_ns) {
  namespace time = ::cuda::std::chrono;
  if (threadIdx.x == 0) {
    const auto deadline = time::system_clock::now() + time::nanoseconds(patience_ns);
    while (flags->is_open == 0 && flags->gave_up == 0) {
      if (time::system_clock::now() > deadline) {
        flags->gave_up = 1;
        __threadfence_system();
      }
    }
  }
  __syncthreads();  // The other threads keep their places on the SM.
}

}  // namespace

Memory Gate::make_flags(Device& gpu) { return gpu.allocate(sizeof(Flags), Place::pinned_host); }

Gate::Gate(Device& gpu, const Memory& flags, std::chrono::nanoseconds patience, Width width)
    : gpu_(gpu), flags_(reinterpret_cast<Flags*>(flags.get())) {
  flags_->is_open = 0;
  flags_->gave_up = 0;
  Shape shape{1, 1};
  if (width == Width::whole_gpu) {
    shape.block = 256;  // It divides every SM's limit on threads.
    int per_sm = 0;
    cuda::check(
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, wait_for_host, shape.block, 0));
    shape.grid = per_sm * gpu.executor().properties().sm_count;
  }
  wait_for_host<<<shape.grid, shape.block, 0, static_cast<cudaStream_t>(gpu.stream())>>>(
      flags_, patience.count());
  cuda::check(cudaGetLastError());
  if (width == Width::whole_gpu) {
    std::this_thread::sleep_for(2ms);  // For its blocks to take their places.
  }
}

Gate::~Gate() {
  if (flags_->is_open == 0) {
    flags_->is_open = 1;
    cudaDeviceSynchronize();  // An exception is on its way, and says more than this status.
  }
}

bool Gate::is_closed() const { return flags_->gave_up == 0; }

bool Gate::open() {
  flags_->is_open = 1;
  gpu_.wait();
  return is_closed();
}

std::chrono::nanoseconds patience_for(double call_ns) {
  const std::chrono::nanoseconds call(static_cast<int64_t>(call_ns));
  return std::min<std::chrono::nanoseconds>(20ms + 3 * call, 2s);
}

}  // namespace pqbench
