// Running a job on a card, and timing it. For cuda_device.cu.
#pragma once

#include <cuda_profiler_api.h>
#include <cuda_runtime.h>
#include <nvtx3/nvToolsExt.h>

#include <algorithm>
#include <string>

#include "base/errors.hpp"
#include "runtime/job.hpp"

namespace pqbench::cuda {

inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw DeviceError(std::string("CUDA: ") + cudaGetErrorString(status));
  }
}

/// A job starts and ends in the default stream, between two events. Work that overlaps forks from
/// there into other streams, and joins it again.
class Runner {
 public:
  Runner() = default;
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;

  ~Runner() {
    std::ranges::for_each(marks_, cudaEventDestroy);
    std::ranges::for_each(ranked_, cudaStreamDestroy);
    std::ranges::for_each(level_, cudaStreamDestroy);
    if (signal_ != nullptr) {
      cudaEventDestroy(signal_);
    }
  }

  std::vector<double> run(const Job& job, Clock clock) {
    if (!job.prepared) {
      job.prepared = prepare(job);
    }
    marks_used_ = 0;
    names_stages_ = clock == Clock::profiler;
    if (clock == Clock::each_stage) {
      return time_stages(job);
    }
    if (names_stages_) {
      check(cudaDeviceSynchronize());
      check(cudaProfilerStart());
    }
    const cudaGraphExec_t graph = static_cast<const Prepared*>(job.prepared.get())->graph;
    mark();
    if (graph != nullptr && !names_stages_) {
      check(cudaGraphLaunch(graph, cudaStreamLegacy));
    } else {
      queue(job, cudaStreamLegacy);
    }
    mark();
    std::vector<double> times_ns = intervals_ns();
    if (names_stages_) {
      check(cudaProfilerStop());
    }
    return times_ns;
  }

 private:
  struct Prepared {
    cudaGraphExec_t graph = nullptr;

    ~Prepared() {
      if (graph != nullptr) {
        cudaGraphExecDestroy(graph);
      }
    }
  };

  std::shared_ptr<Prepared> prepare(const Job& job) {
    const std::vector<Launch>& launches = job.slices.front().launches;
    const bool is_sliced = job.slices.size() > 1;
    const bool has_branches = std::ranges::any_of(launches, &Launch::branch);
    // An SM must drain before it divides its memory anew, so kernels that overlap must agree.
    const int carveout =
        is_sliced || has_branches ? cudaSharedmemCarveoutMaxShared : cudaSharedmemCarveoutDefault;
    for (const Launch& launch : launches) {
      if (launch.kernel.gpu_entry != nullptr) {
        check(cudaFuncSetAttribute(launch.kernel.gpu_entry,
                                   cudaFuncAttributePreferredSharedMemoryCarveout, carveout));
      }
    }
    auto prepared = std::make_shared<Prepared>();
    if (has_branches && !is_sliced) {
      prepared->graph = capture(job);  // It makes forks and joins cheaper.
    }
    return prepared;
  }

  cudaGraphExec_t capture(const Job& job) {
    cudaGraph_t graph = nullptr;
    check(cudaStreamBeginCapture(ranked(0), cudaStreamCaptureModeRelaxed));
    queue(job, ranked(0));
    check(cudaStreamEndCapture(ranked(0), &graph));
    cudaGraphExec_t executable = nullptr;
    const cudaError_t status =
        cudaGraphInstantiateWithFlags(&executable, graph, cudaGraphInstantiateFlagUseNodePriority);
    cudaGraphDestroy(graph);
    check(status);
    return executable;
  }

  /// Slices fill each other's gaps, so only a lone one sends its branches aside.
  void queue(const Job& job, cudaStream_t origin) {
    queue(job.shared_copies, "copy-in", origin);
    const Slice& first = job.slices.front();
    if (job.slices.size() == 1) {
      return queue(first, origin, /*branches=*/true);
    }
    // Level slices keep in step. Ranked ones do not, so one's wait for memory meets another's
    // hashing. But a low rank would starve if slices took turns in the streams.
    const bool staggers = job.slices.size() <= Job::streams &&
                          std::ranges::any_of(first.launches, &Launch::is_memory_bound);
    std::vector<cudaStream_t> streams;
    for (size_t i = 0; i < std::min(job.slices.size(), Job::streams); ++i) {
      wait(streams.emplace_back(staggers ? ranked(i) : level(i)), origin);
    }
    for (size_t i = 0; i < job.slices.size(); ++i) {
      queue(job.slices[i], streams[i % streams.size()], /*branches=*/false);
    }
    for (const cudaStream_t stream : streams) {
      wait(origin, stream);
    }
  }

  void queue(const Slice& slice, cudaStream_t trunk, bool branches) {
    std::vector<cudaStream_t> aside;
    const auto join = [&] {
      for (const cudaStream_t branch : std::exchange(aside, {})) {
        wait(trunk, branch);
      }
    };
    queue(slice.copies_in, "copy-in", trunk);
    for (const Launch& launch : slice.launches) {
      if (launch.joins) {
        join();
      }
      const bool forks = branches && launch.branch != 0;
      if (forks) {
        wait(aside.emplace_back(ranked(launch.branch)), trunk);
      }
      queue(launch, forks ? aside.back() : trunk);
    }
    join();
    queue(slice.copies_out, "copy-out", trunk);
  }

  void queue(const std::vector<Copy>& copies, const char* name, cudaStream_t stream) const {
    for (const Copy& copy : copies) {
      in_range(name, [&] {
        check(cudaMemcpyAsync(copy.to, copy.from, copy.bytes, cudaMemcpyDefault, stream));
      });
    }
  }

  /// A plug-in's stage is a host function that launches its own kernels.
  void queue(const Launch& launch, cudaStream_t stream) const {
    void* arguments = const_cast<std::byte*>(launch.arguments.data());
    in_range(launch.name.c_str(), [&] {
      if (launch.kernel.gpu_entry == nullptr) {
        return launch.kernel.host_entry(arguments);
      }
      check(cudaLaunchKernel(launch.kernel.gpu_entry, launch.shape.grid, launch.shape.block,
                             &arguments, launch.kernel.traits.shared_bytes(launch.shape.block),
                             stream));
    });
  }

  template <class Work>
  void in_range(const char* name, Work work) const {
    if (names_stages_) {
      nvtxRangePushA(name);
    }
    work();
    if (names_stages_) {
      nvtxRangePop();
    }
  }

  std::vector<double> time_stages(const Job& job) {
    const auto copy_stage = [&](const std::vector<Copy>& copies) {
      if (!copies.empty()) {
        queue(copies, "", cudaStreamLegacy);
        mark();
      }
    };
    mark();
    queue(job.shared_copies, "", cudaStreamLegacy);
    for (const Slice& slice : job.slices) {
      copy_stage(slice.copies_in);
      for (const Launch& launch : slice.launches) {
        queue(launch, cudaStreamLegacy);
        mark();
      }
      copy_stage(slice.copies_out);
    }
    const std::vector<double> times_ns = intervals_ns();
    std::vector<double> sums_ns(times_ns.size() / job.slices.size());
    for (size_t i = 0; i < times_ns.size(); ++i) {
      sums_ns[i % sums_ns.size()] += times_ns[i];
    }
    return sums_ns;
  }

  /// A wait takes the event as it is then, so one event serves them all.
  void wait(cudaStream_t waiting, cudaStream_t awaited) {
    if (signal_ == nullptr) {
      check(cudaEventCreateWithFlags(&signal_, cudaEventDisableTiming));
    }
    check(cudaEventRecord(signal_, awaited));
    check(cudaStreamWaitEvent(waiting, signal_));
  }

  /// Each yields to those before it. A lower number is a higher priority.
  cudaStream_t ranked(size_t rank) {
    while (rank >= ranked_.size()) {
      const int priority = static_cast<int>(ranked_.size()) - static_cast<int>(Job::streams);
      check(cudaStreamCreateWithPriority(&ranked_.emplace_back(), cudaStreamNonBlocking, priority));
    }
    return ranked_[rank];
  }

  cudaStream_t level(size_t index) {
    while (index >= level_.size()) {
      check(cudaStreamCreateWithFlags(&level_.emplace_back(), cudaStreamNonBlocking));
    }
    return level_[index];
  }

  void mark() {
    if (marks_used_ == marks_.size()) {
      check(cudaEventCreate(&marks_.emplace_back()));
    }
    check(cudaEventRecord(marks_[marks_used_++], cudaStreamLegacy));
  }

  /// Waits for the card, and gives the time from each mark to the next.
  std::vector<double> intervals_ns() const {
    check(cudaDeviceSynchronize());
    std::vector<double> times_ns;
    for (size_t i = 1; i < marks_used_; ++i) {
      float elapsed_ms = 0;
      check(cudaEventElapsedTime(&elapsed_ms, marks_[i - 1], marks_[i]));
      times_ns.push_back(1e6 * elapsed_ms);
    }
    return times_ns;
  }

  std::vector<cudaStream_t> ranked_;
  std::vector<cudaStream_t> level_;
  std::vector<cudaEvent_t> marks_;
  size_t marks_used_ = 0;
  cudaEvent_t signal_ = nullptr;
  bool names_stages_ = false;
};

}  // namespace pqbench::cuda
