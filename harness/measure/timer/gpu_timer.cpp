#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExt.h>

#include "base/parallel.hpp"
#include "harness/measure/timer/gate.hpp"
#include "harness/measure/timer/timer.hpp"
#include "runtime/cuda/handles.hpp"

namespace pqbench {
namespace {

using cuda::check;

/// Events in one stream, and the times between them.
class Marks {
 public:
  explicit Marks(cudaStream_t stream) : stream_(stream) {}

  /// Creating an event takes time, so all that will be needed are made here.
  void start(size_t intervals) {
    while (events_.size() <= intervals) {
      events_.push_back(cuda::make_event(cudaEventDefault));
    }
    used_ = 0;
    add();
  }

  void add() { check(cudaEventRecord(events_.at(used_++).get(), stream_)); }

  /// From a mark to the next, once the device is idle.
  [[nodiscard]] double interval_ns(size_t first) const {
    float elapsed_ms = 0;
    check(cudaEventElapsedTime(&elapsed_ms, events_[first].get(), events_[first + 1].get()));
    return 1e6 * elapsed_ms;
  }

 private:
  cudaStream_t stream_;
  std::vector<cuda::Owned<cudaEvent_t>> events_;
  size_t used_ = 0;
};

struct StepMarks final : Tracer {
  explicit StepMarks(Marks& all) : Tracer(/*serial=*/true), marks(all) {}

  void begin(const char* /*name*/) override {}

  void end(size_t step) override {
    marks.add();
    steps.push_back(step);
  }

  Marks& marks;
  std::vector<size_t> steps;
};

struct NamedRanges final : Tracer {
  NamedRanges() : Tracer(/*serial=*/false) {}

  void begin(const char* name) override { nvtxRangePushA(name); }
  void end(size_t /*step*/) override { nvtxRangePop(); }
};

class GpuTimer final : public Timer {
 public:
  explicit GpuTimer(Device& gpu)
      : gpu_(gpu),
        stream_(static_cast<cudaStream_t>(gpu.stream())),
        marks_(stream_),
        flush_bytes_(2 * l2_bytes()),  // Its replacement is not strictly by age.
        flush_buffer_(gpu.allocate(flush_bytes_, Place::device)),
        gate_flags_(Gate::make_flags(gpu)) {}

  void load(const Job& job) override {
    gpu_.executor().prepare(job.plan, job.schedule);
    job_ = &job;
    is_held_ = true;
    // A graph makes forks and joins cheaper.
    graph_ = job.schedule.has_branches() ? capture() : nullptr;
  }

  double call_ns(bool cold) override {
    flush_if(cold);
    gpu_.wait();
    const auto start = std::chrono::steady_clock::now();
    launch();
    gpu_.wait();
    last_call_ns_ =
        std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
    return last_call_ns_;
  }

  double time_ns(bool cold, const Preparation& prepare) override {
    run(cold, prepare, [&] {
      marks_.start(1);
      launch();
      if (!is_held_) {
        gpu_.wait();  // So that the window takes in its work in any stream.
      }
      marks_.add();
    });
    return marks_.interval_ns(0);
  }

  [[nodiscard]] bool is_held() const override { return is_held_; }
  void stop_holding() override { is_held_ = false; }

  std::vector<double> step_times_ns(bool cold, const Preparation& prepare) override {
    StepMarks tracer(marks_);
    run(cold, prepare, [&] {
      tracer.steps.clear();
      marks_.start(job_->step_count() * job_->schedule.slices + job_->buffers.size());
      job_->enqueue(gpu_.executor(), stream_, &tracer);
    });
    std::vector<double> times_ns(job_->step_count());
    for (size_t i = 0; i < tracer.steps.size(); ++i) {
      times_ns[tracer.steps[i]] += marks_.interval_ns(i);
    }
    return times_ns;
  }

  void profile(bool cold) override {
    NamedRanges tracer;
    flush_if(cold);
    gpu_.wait();
    check(cudaProfilerStart());
    job_->enqueue(gpu_.executor(), stream_, &tracer);
    gpu_.wait();
    check(cudaProfilerStop());
  }

  double time_copies_ns(std::span<const Copy> copies) override {
    const auto signal = cuda::make_event(cudaEventDisableTiming);
    std::vector<cuda::Owned<cudaStream_t>> streams;
    while (streams.size() < copies.size()) {
      streams.push_back(cuda::make_stream());
    }
    marks_.start(1);
    for (size_t i = 0; i < copies.size(); ++i) {
      const auto [to, from, bytes] = copies[i];
      cuda::wait_for(streams[i].get(), stream_, signal);
      check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, streams[i].get()));
    }
    for (const auto& stream : streams) {
      cuda::wait_for(stream_, stream.get(), signal);
    }
    marks_.add();
    gpu_.wait();
    return marks_.interval_ns(0);
  }

 private:
  static size_t l2_bytes() {
    int index = 0;
    check(cudaGetDevice(&index));
    return cuda::attribute(cudaDevAttrL2CacheSize, index);
  }

  void launch() {
    if (graph_) {
      check(cudaGraphLaunch(graph_.get(), stream_));
    } else {
      job_->enqueue(gpu_.executor(), stream_);
    }
  }

  template <class Queue>
  void run(bool cold, const Preparation& prepare, Queue queue) {
    // Nothing is queued behind the last event: on an H100, that would add 0.6 us to the sample.
    // The host may be stalled once by chance. Three times running, it is waiting for the stream.
    for (int attempt = 0; is_held_ && attempt < 3; ++attempt) {
      Gate gate(gpu_, gate_flags_, patience_for(last_call_ns_));
      prepare();
      flush_if(cold);
      queue();
      if (gate.open()) {
        return;
      }
      heartbeat();
    }
    is_held_ = false;
    prepare();
    flush_if(cold);
    gpu_.wait();
    queue();
    gpu_.wait();
  }

  void flush_if(bool cold) {
    if (cold) {
      check(cudaMemsetAsync(flush_buffer_.get(), 0, flush_bytes_, stream_));
    }
  }

  /// The default stream cannot be captured, so the graph is made in another.
  cuda::Owned<cudaGraphExec_t> capture() {
    const auto stream = cuda::make_stream();
    cudaGraph_t captured = nullptr;
    check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeRelaxed));
    job_->enqueue(gpu_.executor(), stream.get());
    check(cudaStreamEndCapture(stream.get(), &captured));
    const cuda::Owned<cudaGraph_t> graph(captured);
    cudaGraphExec_t executable = nullptr;
    check(cudaGraphInstantiateWithFlags(&executable, captured,
                                        cudaGraphInstantiateFlagUseNodePriority));
    return cuda::Owned<cudaGraphExec_t>(executable);
  }

  Device& gpu_;
  cudaStream_t stream_;
  Marks marks_;
  size_t flush_bytes_;
  Memory flush_buffer_;
  Memory gate_flags_;
  const Job* job_ = nullptr;
  bool is_held_ = true;
  double last_call_ns_ = 0;
  cuda::Owned<cudaGraphExec_t> graph_;
};

}  // namespace

std::unique_ptr<Timer> make_gpu_timer(Device& gpu) { return std::make_unique<GpuTimer>(gpu); }

}  // namespace pqbench
