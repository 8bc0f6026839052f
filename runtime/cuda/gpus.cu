#include "runtime/cuda/gpus.hpp"

#include <array>

#include "runtime/cuda/advice.hpp"
#include "runtime/cuda/handles.hpp"

namespace pqbench {
namespace {

using cuda::attribute;
using cuda::check;

/// It is built as every kernel is, so it loads if they do.
__global__ void empty_kernel() {}

DeviceFacts describe_gpu(unsigned gpu) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, static_cast<int>(gpu)));
  int driver = 0;
  check(cudaDriverGetVersion(&driver));
  std::array<char, 32> pci_address{};
  check(cudaDeviceGetPCIBusId(pci_address.data(), pci_address.size(), static_cast<int>(gpu)));
  // The clocks come from attributes because CUDA 13 dropped them from cudaDeviceProp.
  return {.name = properties.name,
          .memory_bytes = properties.totalGlobalMem,
          .architecture = 10 * properties.major + properties.minor,
          .sm_count = properties.multiProcessorCount,
          .sm_clock_mhz = attribute(cudaDevAttrClockRate, gpu) / 1000,
          .memory_clock_mhz = attribute(cudaDevAttrMemoryClockRate, gpu) / 1000,
          .l2_bytes = properties.l2CacheSize,
          .driver_version = driver,
          .pci_address = pci_address.data()};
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
