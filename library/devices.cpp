// The two devices: a GPU, and the emulator.
#include <cstdlib>
#include <cstring>

#include "base/sizes.hpp"
#include "kernels/hw/emulated/emulator.hpp"
#include "library/device.hpp"
#include "runtime/cuda/gpus.hpp"
#include "runtime/cuda/handles.hpp"

namespace pqbench::library {
namespace {

using cuda::check;

class Gpu final : public Device {
 public:
  explicit Gpu(unsigned index)
      : index_(index),
        name_(select_gpu(index).name),
        executor_(make_cuda_executor(index)),
        reaches_all_memory_(cuda::attribute(cudaDevAttrPageableMemoryAccess, index) != 0) {}

  [[nodiscard]] Backend backend() const override { return Backend::cuda; }
  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] Adapters adapters() const override { return gpu::adapters(); }
  Executor& executor() override { return *executor_; }

  void launch(const Kernel& kernel, Shape shape, void* arguments, Span /*written*/,
              Stream stream) override {
    bool runs_beside = false;
    std::array<void*, 2> parameters{arguments, &runs_beside};
    check(cudaLaunchKernel(kernel.gpu_entry, shape.grid, shape.block, parameters.data(),
                           kernel.traits.shared_bytes(shape.block), as_cuda(stream)));
  }

  void fill(Span memory, uint8_t value, Stream stream) override {
    check(cudaMemsetAsync(memory.data(), value, memory.size(), as_cuda(stream)));
  }

  void copy(const Copy& copy, Stream stream) override {
    check(cudaMemcpyAsync(copy.to, copy.from, copy.bytes, cudaMemcpyDefault, as_cuda(stream)));
  }

  bool is_capturing(Stream stream) override {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    check(cudaStreamIsCapturing(as_cuda(stream), &status));
    return status != cudaStreamCaptureStatusNone;
  }

  bool reaches(const void* address) override {
    const cudaPointerAttributes found = attributes_of(address);
    if (found.type == cudaMemoryTypeUnregistered) {
      return reaches_all_memory_;
    }
    return found.type != cudaMemoryTypeDevice || found.device == static_cast<int>(index_);
  }

  bool host_reaches(const void* address) override {
    return attributes_of(address).type != cudaMemoryTypeDevice;
  }

  bool is_pinned(Span memory) override {
    return attributes_of(&memory.front()).type == cudaMemoryTypeHost &&
           attributes_of(&memory.back()).type == cudaMemoryTypeHost;
  }

  Memory allocate(size_t bytes, Place place) override {
    void* memory = nullptr;
    const cudaError_t status =
        place == Place::device ? cudaMalloc(&memory, bytes) : cudaMallocHost(&memory, bytes);
    if (status == cudaErrorMemoryAllocation) {
      throw std::bad_alloc();
    }
    check(status);
    return {static_cast<std::byte*>(memory), place == Place::device
                                                 ? +[](void* freed) { cudaFree(freed); }
                                                 : +[](void* freed) { cudaFreeHost(freed); }};
  }

  Stream own_stream() override { return stream_.get(); }
  void wait(Stream stream) override { check(cudaStreamSynchronize(as_cuda(stream))); }
  void wait_for_all_streams() noexcept override { cudaDeviceSynchronize(); }

 private:
  static cudaStream_t as_cuda(Stream stream) { return static_cast<cudaStream_t>(stream); }

  static cudaPointerAttributes attributes_of(const void* address) {
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, address));
    return attributes;
  }

  unsigned index_;
  std::string name_;
  std::unique_ptr<Executor> executor_;
  bool reaches_all_memory_;
  cuda::Owned<cudaStream_t> stream_ = cuda::make_stream();
};

/// It does its work at once, so it has no streams.
class Emulator final : public Device {
 public:
  [[nodiscard]] Backend backend() const override { return Backend::emulator; }
  [[nodiscard]] std::string name() const override { return "emulator"; }
  [[nodiscard]] Adapters adapters() const override { return emulated::adapters(); }
  Executor& executor() override { return *executor_; }

  void launch([[maybe_unused]] const Kernel& kernel, [[maybe_unused]] Shape shape,
              [[maybe_unused]] void* arguments, [[maybe_unused]] Span written,
              Stream /*stream*/) override {
#ifdef PQ_HAS_EMULATOR  // Without it, the constructor has thrown.
    if (const auto fault = emulator::run({"adapter", kernel, shape, arguments},
                                         emulator::Order::ascending, {&written, 1})) {
      throw KernelFault(*fault);
    }
#endif
  }

  void fill(Span memory, uint8_t value, Stream /*stream*/) override {
    std::memset(memory.data(), value, memory.size());
  }

  void copy(const Copy& copy, Stream /*stream*/) override {
    std::memcpy(copy.to, copy.from, copy.bytes);
  }

  bool is_capturing(Stream /*stream*/) override { return false; }
  bool reaches(const void* /*address*/) override { return true; }
  bool host_reaches(const void* /*address*/) override { return true; }
  bool is_pinned(Span /*memory*/) override { return false; }

  Memory allocate(size_t bytes, Place /*place*/) override {
    constexpr size_t alignment = Plan::workspace_alignment;
    void* memory = std::aligned_alloc(alignment, round_up(bytes, alignment));
    if (memory == nullptr) {
      throw std::bad_alloc();
    }
    return {static_cast<std::byte*>(memory), [](void* freed) { std::free(freed); }};
  }

  Stream own_stream() override { return nullptr; }
  void wait(Stream /*stream*/) override {}
  void wait_for_all_streams() noexcept override {}

 private:
  std::unique_ptr<Executor> executor_ = make_host_executor(Backend::emulator);
};

}  // namespace

void require_gpu(unsigned index) {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) {
    count = static_cast<int>(describe_gpus().size());  // It explains a driver that is too old.
  }
  if (count == 0) {
    throw DeviceError("there is no NVIDIA GPU, or no driver: the backend \"emulator\" needs none");
  }
  if (index >= static_cast<unsigned>(count)) {
    throw UsageError("there is no device " + std::to_string(index) + ": the last is " +
                     std::to_string(count - 1));
  }
}

std::unique_ptr<Device> open_gpu(unsigned index) { return std::make_unique<Gpu>(index); }
std::unique_ptr<Device> open_emulator() { return std::make_unique<Emulator>(); }

}  // namespace pqbench::library
