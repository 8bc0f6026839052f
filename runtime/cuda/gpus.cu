#include "runtime/cuda/gpus.hpp"

#include <array>
#include <cstdio>

#include "kernels/hw/kernel.hpp"
#include "runtime/cuda/advice.hpp"
#include "runtime/cuda/handles.hpp"

namespace pqbench {
namespace {

using cuda::attribute;
using cuda::check;

/// It is built as every kernel is, so it loads if they do.
__global__ void empty_kernel() {}

std::string uuid_text(const cudaUUID_t& uuid) {
  std::string text;
  for (size_t i = 0; i < sizeof uuid.bytes; ++i) {
    std::array<char, 4> digits{};
    std::snprintf(digits.data(), digits.size(), i <= 10 && i % 2 == 0 && i != 2 ? "-%02x" : "%02x",
                  static_cast<uint8_t>(uuid.bytes[i]));
    text += digits.data();
  }
  return text;
}

DeviceFacts describe_gpu(unsigned gpu) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, static_cast<int>(gpu)));
  int driver = 0;
  check(cudaDriverGetVersion(&driver));
  std::array<char, 32> pci_address{};
  check(cudaDeviceGetPCIBusId(pci_address.data(), pci_address.size(), static_cast<int>(gpu)));
  // The clocks come from attributes because CUDA 13 dropped them from cudaDeviceProp.
  DeviceFacts facts{.name = properties.name,
                    .memory_bytes = properties.totalGlobalMem,
                    .architecture = 10 * properties.major + properties.minor,
                    .sm_count = properties.multiProcessorCount,
                    .sm_clock_mhz = attribute(cudaDevAttrClockRate, gpu) / 1000,
                    .memory_clock_mhz = attribute(cudaDevAttrMemoryClockRate, gpu) / 1000,
                    .l2_bytes = properties.l2CacheSize,
                    .driver_version = driver,
                    .pci_address = pci_address.data()};
  facts.uuid = (facts.is_partition() ? "MIG" : "GPU") + uuid_text(properties.uuid);
  facts.runs_ptx = !has_machine_code(*facts.architecture, PQ_ARCHITECTURES);
  return facts;
}

}  // namespace

std::vector<DeviceFacts> describe_gpus() {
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
  std::vector<DeviceFacts> gpus;
  for (int gpu = 0; gpu < count; ++gpu) {
    gpus.push_back(describe_gpu(gpu));
  }
  return gpus;
}

DeviceFacts select_gpu(unsigned index) {
  DeviceFacts facts = describe_gpu(index);
  if (*facts.architecture < KernelTraits{}.min_architecture) {
    throw DeviceError(old_gpu_advice(facts.name, *facts.architecture));
  }
  check(cudaSetDevice(static_cast<int>(index)));
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, empty_kernel);
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction) {
    throw DeviceError(wrong_architecture_advice(facts.name, *facts.architecture, PQ_ARCHITECTURES));
  }
  if (status == cudaErrorUnsupportedPtxVersion) {
    throw DeviceError(old_driver_advice(*facts.driver_version, CUDART_VERSION));
  }
  check(status);
  return facts;
}

}  // namespace pqbench
