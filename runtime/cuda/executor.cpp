// The executor of the `cuda` back end. Work that overlaps forks from the caller's stream into the
// executor's own, and joins it again.
#include "runtime/executor.hpp"

#include <array>

#include "runtime/cuda/gpus.hpp"
#include "runtime/cuda/handles.hpp"
#include "runtime/rules.hpp"

namespace pqbench {
namespace {

using cuda::check;

class CudaExecutor final : public Executor {
 public:
  explicit CudaExecutor(unsigned index)
      : gpu_(select_gpu(index)),
        most_shared_bytes_(cuda::attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, index)),
        signal_(cuda::make_event(cudaEventDisableTiming)) {
    for (int i = 0; i < int{side_streams}; ++i) {
      ranked_[i] = cuda::make_stream(i - int{side_streams});
      level_[i] = cuda::make_stream();
    }
  }

  [[nodiscard]] DeviceProperties properties() const override {
    return gpu_properties(*gpu_.sm_count, can_chain_);
  }

  KernelFacts examine(const Kernel& kernel, unsigned block) override {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, kernel.gpu_entry));
    if (static_cast<unsigned>(attributes.ptxVersion) < kernel.traits.min_architecture) {
      throw Unsupported("the method needs sm_" + std::to_string(kernel.traits.min_architecture) +
                        "; the GPU is sm_" + std::to_string(*gpu_.architecture) +
                        " and runs code built for sm_" + std::to_string(attributes.ptxVersion));
    }
    // Code that was built for an older GPU does not wait for the kernel before it.
    can_chain_ = can_chain_ && attributes.ptxVersion >= 90;
    const size_t shared = kernel.traits.shared_bytes(block);
    check_shared_memory(kernel, block, most_shared_bytes_);
    check(cudaFuncSetAttribute(kernel.gpu_entry, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(most_shared_bytes_)));
    int blocks_per_sm = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, kernel.gpu_entry,
                                                        static_cast<int>(block), shared));
    if (blocks_per_sm == 0) {
      throw Unsupported("a block of " + std::to_string(block) + " does not fit on an SM");
    }
    return {.registers = attributes.numRegs, .resident_blocks = blocks_per_sm * *gpu_.sm_count};
  }

 private:
  using SideStreams = std::array<cuda::Owned<cudaStream_t>, side_streams>;

  /// The streams of one call.
  class CallStreams final : public Streams {
   public:
    CallStreams(CudaExecutor& executor, const Call& call, cudaStream_t origin)
        : executor_(executor),
          call_(call),
          origin_(origin),
          sides_(call.schedule.has_branches() || call.schedule.is_staggered ? executor.ranked_
                                                                            : executor.level_) {}

    void queue(size_t stream, Step step) override { executor_.queue_step(call_, step, at(stream)); }

    void wait_for_stream(size_t stream, size_t other) override {
      cuda::wait_for(at(stream), at(other), executor_.signal_);
    }

    void set_mark(size_t stream, size_t mark) override {
      check(cudaEventRecord(executor_.stage_ends_.at(mark).get(), at(stream)));
    }

    void wait_for_mark(size_t stream, size_t mark) override {
      check(cudaStreamWaitEvent(at(stream), executor_.stage_ends_.at(mark).get(), 0));
    }

   private:
    [[nodiscard]] cudaStream_t at(size_t stream) const {
      return stream == callers_stream ? origin_ : sides_[stream].get();
    }

    CudaExecutor& executor_;
    const Call& call_;
    cudaStream_t origin_;
    const SideStreams& sides_;
  };

  void reserve(const Plan& plan, const Schedule& schedule) override {
    // An SM must drain before it divides its memory anew, so kernels that overlap must agree.
    const int carveout = schedule.slices > 1 || schedule.has_branches() || schedule.is_chained
                             ? cudaSharedmemCarveoutMaxShared
                             : cudaSharedmemCarveoutDefault;
    for (size_t i = 0; i < schedule.stages.size(); ++i) {
      if (const void* entry = plan.stages()[i].find(schedule.stages[i].mapping)->kernel.gpu_entry) {
        check(
            cudaFuncSetAttribute(entry, cudaFuncAttributePreferredSharedMemoryCarveout, carveout));
      }
    }
    while (stage_ends_.size() < schedule.stages.size()) {
      stage_ends_.push_back(cuda::make_event(cudaEventDisableTiming));
    }
  }

  void queue_batch(const Call& call, Stream stream) override {
    CallStreams streams(*this, call, static_cast<cudaStream_t>(stream));
    assign_streams(call.plan, call.schedule, call.is_serial(), streams);
  }

  void queue_copy(const Copy& copy, Stream stream) override {
    // A variable input may be empty.
    if (copy.bytes > 0) {
      check(cudaMemcpyAsync(copy.to, copy.from, copy.bytes, cudaMemcpyDefault,
                            static_cast<cudaStream_t>(stream)));
    }
  }

  void queue_kernel(const char* /*name*/, const Kernel& kernel, Shape shape, void* arguments,
                    Stream stream, Start start) override {
    cudaLaunchAttribute chaining{};
    chaining.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    chaining.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t launch{.gridDim = shape.grid,
                                    .blockDim = shape.block,
                                    .dynamicSmemBytes = kernel.traits.shared_bytes(shape.block),
                                    .stream = static_cast<cudaStream_t>(stream),
                                    .attrs = &chaining,
                                    .numAttrs = can_chain_ && start != Start::after ? 1U : 0U};
    bool runs_beside = start == Start::beside;
    std::array<void*, 2> parameters{arguments, &runs_beside};
    check(cudaLaunchKernelExC(&launch, kernel.gpu_entry, parameters.data()));
  }

  /// An older driver cannot capture a chained launch in a graph.
  static bool driver_can_chain() {
    int version = 0;
    check(cudaDriverGetVersion(&version));
    return version >= 12030;
  }

  DeviceFacts gpu_;
  size_t most_shared_bytes_;
  bool can_chain_ = *gpu_.architecture >= 90 && driver_can_chain();
  SideStreams ranked_;  ///< Each yields to those before it.
  SideStreams level_;
  cuda::Owned<cudaEvent_t> signal_;
  std::vector<cuda::Owned<cudaEvent_t>> stage_ends_;
};

}  // namespace

std::unique_ptr<Executor> make_cuda_executor(unsigned index) {
  return std::make_unique<CudaExecutor>(index);
}

}  // namespace pqbench
