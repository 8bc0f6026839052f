// The executor of the `cuda` back end. Work that overlaps forks from the caller's stream into the
// executor's own, and joins it again.
#include "runtime/executor.hpp"

#include <algorithm>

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
    for (int i = 0; i < int{stream_count}; ++i) {
      ranked_[i] = cuda::make_stream(i - int{stream_count});
      level_[i] = cuda::make_stream();
    }
  }

  [[nodiscard]] DeviceProperties properties() const override {
    return gpu_properties(*gpu_.sm_count);
  }

  KernelFacts examine(const Kernel& kernel, unsigned block) override {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, kernel.gpu_entry));
    if (static_cast<unsigned>(attributes.ptxVersion) < kernel.traits.min_architecture) {
      throw Unsupported("the method needs sm_" + std::to_string(kernel.traits.min_architecture) +
                        "; the GPU is sm_" + std::to_string(*gpu_.architecture) +
                        " and runs code built for sm_" + std::to_string(attributes.ptxVersion));
    }
    const size_t shared = kernel.traits.shared_bytes(block);
    if (shared > most_shared_bytes_) {
      throw Unsupported("a block of " + std::to_string(block) + " needs " + std::to_string(shared) +
                        " bytes of shared memory; the GPU has " +
                        std::to_string(most_shared_bytes_));
    }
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
  static constexpr size_t stream_count = Plan::overlapping_slices;
  static_assert(Schedule::max_branches <= stream_count);
  using Streams = std::array<cuda::Owned<cudaStream_t>, stream_count>;

  void reserve(const Plan& plan, const Schedule& schedule) override {
    // An SM must drain before it divides its memory anew, so kernels that overlap must agree.
    const int carveout = schedule.slices > 1 || schedule.has_branches()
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
    auto* const origin = static_cast<cudaStream_t>(stream);
    const bool may_overlap = call.tracer == nullptr || !call.tracer->is_serial;
    queue_shared_copies(call, origin);
    if (may_overlap && call.schedule.has_branches()) {
      queue_branches(call, origin);
    } else if (may_overlap && call.schedule.slices > 1) {
      queue_overlapping_slices(call, origin);
    } else {
      for (size_t index = 0; index < call.plan.slice_count(); ++index) {
        queue_slice(call, index, origin);
      }
    }
  }

  void queue_slice(const Call& call, size_t index, cudaStream_t stream) {
    const Slice slice = call.plan.slice(index);
    queue_copies_in(call, slice, stream);
    for (size_t stage = 0; stage < slice.stages.size(); ++stage) {
      queue_stage(call, slice, stage, stream);
    }
    queue_copies_out(call, slice, stream);
  }

  /// A slice follows the one whose scratch memory it takes over, in the same stream.
  void queue_overlapping_slices(const Call& call, cudaStream_t origin) {
    const Streams& streams = call.schedule.is_staggered ? ranked_ : level_;
    const size_t used = std::min(call.plan.slice_count(), stream_count);
    fork(origin, streams, used);
    for (size_t index = 0; index < call.plan.slice_count(); ++index) {
      queue_slice(call, index, streams[index % stream_count].get());
    }
    join(origin, streams, used);
  }

  /// Every dependency that crosses branches gets an event, so any choice of branches is safe.
  void queue_branches(const Call& call, cudaStream_t origin) {
    const Slice slice = call.plan.slice(0);
    const std::vector<StageSchedule>& scheduled = call.schedule.stages;
    const size_t used = std::ranges::max_element(scheduled, {}, &StageSchedule::branch)->branch + 1;
    queue_copies_in(call, slice, origin);
    fork(origin, ranked_, used);
    for (size_t stage = 0; stage < scheduled.size(); ++stage) {
      cudaStream_t stream = ranked_[scheduled[stage].branch].get();
      for (const size_t earlier : slice.stages[stage].after) {
        if (scheduled[earlier].branch != scheduled[stage].branch) {
          check(cudaStreamWaitEvent(stream, stage_ends_[earlier].get(), 0));
        }
      }
      queue_stage(call, slice, stage, stream);
      check(cudaEventRecord(stage_ends_.at(stage).get(), stream));
    }
    join(origin, ranked_, used);
    queue_copies_out(call, slice, origin);
  }

  void fork(cudaStream_t origin, const Streams& streams, size_t used) {
    for (size_t i = 0; i < used; ++i) {
      cuda::wait_for(streams[i].get(), origin, signal_);
    }
  }

  void join(cudaStream_t origin, const Streams& streams, size_t used) {
    for (size_t i = 0; i < used; ++i) {
      cuda::wait_for(origin, streams[i].get(), signal_);
    }
  }

  void queue_copy(const Copy& copy, Stream stream) override {
    check(cudaMemcpyAsync(copy.to, copy.from, copy.bytes, cudaMemcpyDefault,
                          static_cast<cudaStream_t>(stream)));
  }

  void queue_kernel(const char* /*name*/, const Kernel& kernel, Shape shape, void* arguments,
                    Stream stream) override {
    check(cudaLaunchKernel(kernel.gpu_entry, shape.grid, shape.block, &arguments,
                           kernel.traits.shared_bytes(shape.block),
                           static_cast<cudaStream_t>(stream)));
  }

  DeviceFacts gpu_;
  size_t most_shared_bytes_;
  Streams ranked_;  ///< Each yields to those before it.
  Streams level_;
  cuda::Owned<cudaEvent_t> signal_;
  std::vector<cuda::Owned<cudaEvent_t>> stage_ends_;
};

}  // namespace

std::unique_ptr<Executor> make_cuda_executor(unsigned index) {
  return std::make_unique<CudaExecutor>(index);
}

}  // namespace pqbench
