// Running a plan by a schedule. An executor knows nothing of checking or timing.
#pragma once

#include <memory>
#include <span>

#include "runtime/device_model.hpp"
#include "runtime/generations.hpp"
#include "runtime/schedule.hpp"
#include "runtime/streams.hpp"

namespace pqbench {

/// A cudaStream_t. The host's executors have none, and ignore it.
using Stream = void*;

/// Is told of each step as it is queued. Step 0 is the copies in, stage i is step i + 1, and the
/// copies out come last. Each slice goes through them all.
class Tracer {
 public:
  explicit Tracer(bool serial) : is_serial(serial) {}
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  virtual ~Tracer() = default;

  virtual void begin(const char* name) = 0;
  virtual void end(size_t step) = 0;

  /// Nothing is to overlap: every step goes into the caller's own stream.
  const bool is_serial;
};

struct Copy {
  std::byte* to;
  const std::byte* from;
  size_t bytes;
};

/// One thread at a time may use an executor. Each thread may have its own.
class Executor : public DeviceModel {
 public:
  /// Does all that may allocate or wait, once, before the pair is first queued. Throws as
  /// `check_schedule` and `examine` do.
  void prepare(const Plan& plan, const Schedule& schedule);

  /// Queues the whole batch after what the stream holds, and has the stream wait for it. On a GPU
  /// it neither allocates nor waits, so it can be captured in a graph; on the host it does the work
  /// at once. `buffers` are in the spec's order, and the workspace has `plan.workspace_bytes()`.
  /// Throws UsageError for a missing or misaligned buffer, before anything is queued.
  void enqueue(const Plan& plan, const Schedule& schedule, std::span<const Binding> buffers,
               std::byte* workspace, Stream stream, Tracer* tracer = nullptr);

 protected:
  /// The arguments of one `enqueue`, and the steps that are the same on every back end.
  struct Call {
    const Plan& plan;
    const Schedule& schedule;
    std::span<const Binding> buffers;
    std::byte* workspace;
    Tracer* tracer;

    [[nodiscard]] bool is_serial() const { return tracer != nullptr && tracer->is_serial; }
  };

  void queue_step(const Call& call, Step step, Stream stream);

  /// Of the inputs that every slice reads, and so before any of them.
  void queue_shared_copies(const Call& call, Stream stream);
  void queue_copies_in(const Call& call, const Slice& slice, Stream stream);
  void queue_stage(const Call& call, const Slice& slice, size_t stage, Stream stream,
                   Start start = Start::after);
  void queue_copies_out(const Call& call, const Slice& slice, Stream stream);

 private:
  virtual void reserve(const Plan& /*plan*/, const Schedule& /*schedule*/) {}
  virtual void queue_batch(const Call& call, Stream stream) = 0;
  virtual void queue_copy(const Copy& copy, Stream stream) = 0;
  virtual void queue_kernel(const char* name, const Kernel& kernel, Shape shape, void* arguments,
                            Stream stream, Start start) = 0;
};

/// For the GPU with this index, which becomes the calling thread's current one. Throws DeviceError
/// if it is unusable.
std::unique_ptr<Executor> make_cuda_executor(unsigned index);

/// For the `emulator` or `cpu` back end. The emulator's `enqueue` throws KernelFault, after all the
/// stages have run, if one broke an assertion, lacks a `sync_warp`, or wrote what it did not
/// declare. Throws DeviceError if the build has no emulator. Given a generation, the emulator has
/// that one's limits.
std::unique_ptr<Executor> make_host_executor(Backend backend,
                                             const Generation* generation = nullptr);

}  // namespace pqbench
