// A plug-in with buffers on the GPU, and a CUDA runtime of its own, as a user's would have.
#include <cuda_runtime.h>
#include <pqbench/plugin.h>

#include <array>

#include "tests/harness/plugins/mlkem.hpp"

namespace {

enum class Fault : uint8_t { none, spoils_last_item, crashes, hangs, dawdles };

__device__ uint64_t now_ns() {
  uint64_t time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

__global__ void increment(Fault fault, size_t count, const uint64_t* input, uint64_t* scratch,
                          uint64_t* output) {
  const size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index >= count) {
    return;
  }
  const bool is_last = index + 1 == count;
  scratch[index] = input[index] + 1;
  output[2 * index] = scratch[index];
  output[2 * index + 1] = scratch[index] ^ (fault == Fault::spoils_last_item && is_last ? 1 : 0);
  if (fault == Fault::crashes) {
    *reinterpret_cast<volatile uint64_t*>(8 * count) = 0;
  }
  const uint64_t wait_ns = fault == Fault::hangs     ? UINT64_MAX
                           : fault == Fault::dawdles ? 2'000'000
                                                     : 0;
  for (const uint64_t start = now_ns(); now_ns() - start < wait_ns;) {
  }
}

int verdict(cudaError_t status, const char** reason) {
  *reason = cudaGetErrorString(status);
  return status == cudaSuccess ? PQBENCH_OK : PQBENCH_FAILED;
}

template <Fault fault>
int run_toy(const void* /*context*/, const pqbench_batch* batch, const char** reason) {
  increment<<<(batch->count + 127) / 128, 128, 0, static_cast<cudaStream_t>(batch->stream)>>>(
      fault, batch->count, reinterpret_cast<const uint64_t*>(batch->inputs[0].data),
      reinterpret_cast<uint64_t*>(batch->scratch),
      reinterpret_cast<uint64_t*>(batch->outputs[0].data));
  return verdict(cudaGetLastError(), reason);
}

/// Fetches each item and gives it to the reference, so that a KEM's buffers are tried too.
int run_decaps(const void* /*context*/, const pqbench_batch* batch, const char** reason) {
  for (size_t index = 0; index < batch->count; ++index) {
    const auto fetch = [&](const pqbench_buffer& buffer) {
      pqbench::Bytes bytes(buffer.bytes);
      cudaMemcpy(bytes.data(), buffer.data + index * buffer.stride, bytes.size(),
                 cudaMemcpyDeviceToHost);
      return bytes;
    };
    const pqbench_buffer& output = batch->outputs[0];
    pqbench::Bytes ss(output.bytes);
    pqbench::mlkem::reference::decaps(pqbench::test::mlkem_768(), fetch(batch->inputs[0]),
                                      fetch(batch->inputs[1]), ss);
    cudaMemcpy(output.data + index * output.stride, ss.data(), ss.size(), cudaMemcpyHostToDevice);
  }
  return verdict(cudaGetLastError(), reason);
}

template <Fault fault>
pqbench_implementation toy(const char* method) {
  return {"toy", "increment",      method,  nullptr,       PQBENCH_DEVICE,
          0,     sizeof(uint64_t), nullptr, run_toy<fault>};
}

const std::array entries{
    toy<Fault::crashes>("crashes"),
    toy<Fault::hangs>("hangs"),
    toy<Fault::spoils_last_item>("spoils-last-item"),
    toy<Fault::none>("good"),
    toy<Fault::dawdles>("takes-2-ms"),
    pqbench_implementation{"ml-kem-768", "decaps", nullptr, nullptr, PQBENCH_DEVICE,
                           PQBENCH_SHARED_KEYS, 0, nullptr, run_decaps}};
const pqbench_plugin plugin{PQBENCH_PLUGIN_ABI, "gpu", "1", entries.size(), entries.data()};

}  // namespace

const pqbench_plugin* pqbench_plugin_info() { return &plugin; }
