// CUDA's runtime calls, checked, and its objects, owned.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <string>

#include "base/errors.hpp"

namespace pqbench::cuda {

inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw DeviceError(std::string("CUDA: ") + cudaGetErrorString(status));
  }
}

inline unsigned attribute(cudaDeviceAttr which, unsigned gpu) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, static_cast<int>(gpu)));
  return value;
}

struct Destroy {
  void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
  void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
  void operator()(cudaGraph_t graph) const { cudaGraphDestroy(graph); }
  void operator()(cudaGraphExec_t graph) const { cudaGraphExecDestroy(graph); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy>;

/// A lower number is a higher priority.
inline Owned<cudaStream_t> make_stream(int priority = 0) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority));
  return Owned<cudaStream_t>(stream);
}

inline Owned<cudaEvent_t> make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags));
  return Owned<cudaEvent_t>(event);
}

/// Has one stream wait for all that another holds now. A wait takes the event as it is at the time,
/// so one event serves any number of them.
inline void wait_for(cudaStream_t waiting, cudaStream_t awaited, const Owned<cudaEvent_t>& event) {
  check(cudaEventRecord(event.get(), awaited));
  check(cudaStreamWaitEvent(waiting, event.get(), 0));
}

}  // namespace pqbench::cuda
