#include "runtime/executor.hpp"

#include "base/errors.hpp"

namespace pqbench {
namespace {

bool is_usable(const std::byte* address, size_t alignment) {
  return address != nullptr && reinterpret_cast<uintptr_t>(address) % alignment == 0;
}

void check_bindings(const Plan& plan, std::span<const Binding> buffers,
                    const std::byte* workspace) {
  const Spec& spec = plan.spec();
  if (buffers.size() != spec.buffer_count()) {
    throw UsageError(spec.scheme + " " + spec.op + " takes " + std::to_string(spec.buffer_count()) +
                     " buffers, not " + std::to_string(buffers.size()));
  }
  for (size_t i = 0; i < buffers.size(); ++i) {
    const Buffer& buffer = spec.buffer(i);
    if (!is_usable(buffers[i].device, buffer.alignment)) {
      throw UsageError(buffer.name + " is null, or not aligned to " +
                       std::to_string(buffer.alignment) + " bytes");
    }
    if ((buffers[i].host == nullptr) != (buffers.front().host == nullptr)) {
      throw UsageError("some buffers have a place on the host, and others none");
    }
  }
  if (plan.workspace_bytes() > 0 && !is_usable(workspace, Plan::workspace_alignment)) {
    throw UsageError("the workspace is null, or not aligned to " +
                     std::to_string(Plan::workspace_alignment) + " bytes");
  }
}

bool has_copies(std::span<const Binding> buffers) {
  return !buffers.empty() && buffers.front().host != nullptr;
}

/// A buffer that is made or used on the device alone gives that place as its host's too.
bool is_copied(const Binding& place) { return place.host != place.device; }

template <class Queue>
void traced(Tracer* tracer, size_t step, const char* name, Queue queue) {
  if (tracer != nullptr) {
    tracer->begin(name);
  }
  queue();
  if (tracer != nullptr) {
    tracer->end(step);
  }
}

}  // namespace

void Executor::prepare(const Plan& plan, const Schedule& schedule) {
  check_schedule(plan, schedule);
  for (size_t i = 0; i < schedule.stages.size(); ++i) {
    const Kernel& kernel = plan.stages()[i].find(schedule.stages[i].mapping)->kernel;
    if (kernel.host_call == nullptr) {
      examine(kernel, schedule.stages[i].shape.block);
    }
  }
  reserve(plan, schedule);
}

void Executor::enqueue(const Plan& plan, const Schedule& schedule, std::span<const Binding> buffers,
                       std::byte* workspace, Stream stream, Tracer* tracer) {
  if (plan.batch() > 0) {
    check_bindings(plan, buffers, workspace);
    queue_batch({plan, schedule, buffers, workspace, tracer}, stream);
  }
}

void Executor::queue_step(const Call& call, Step step, Stream stream) {
  const Slice slice = call.plan.slice(step.slice);
  switch (step.kind) {
    case Step::Kind::shared_copies:
      return queue_shared_copies(call, stream);
    case Step::Kind::copies_in:
      return queue_copies_in(call, slice, stream);
    case Step::Kind::stage:
      return queue_stage(call, slice, step.stage, stream, step.start);
    case Step::Kind::copies_out:
      return queue_copies_out(call, slice, stream);
  }
}

void Executor::queue_shared_copies(const Call& call, Stream stream) {
  const std::vector<Buffer>& inputs = call.plan.spec().inputs;
  for (size_t i = 0; i < inputs.size() && has_copies(call.buffers); ++i) {
    if (const Binding& place = call.buffers[i]; inputs[i].stride() == 0 && is_copied(place)) {
      const size_t bytes = inputs[i].is_variable ? place.variable_bytes : inputs[i].bytes;
      traced(call.tracer, 0, "copy-in",
             [&] { queue_copy({place.device, place.host, bytes}, stream); });
    }
  }
}

void Executor::queue_copies_in(const Call& call, const Slice& slice, Stream stream) {
  if (!has_copies(call.buffers)) {
    return;
  }
  const std::vector<Buffer>& inputs = call.plan.spec().inputs;
  traced(call.tracer, 0, "copy-in", [&] {
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (const size_t stride = inputs[i].stride(); stride != 0 && is_copied(call.buffers[i])) {
        const Binding& place = call.buffers[i];
        const size_t offset = slice.first * stride;
        queue_copy({place.device + offset, place.host + offset, slice.count * stride}, stream);
      }
    }
  });
}

void Executor::queue_stage(const Call& call, const Slice& slice, size_t stage, Stream stream,
                           Start start) {
  const PlannedStage& planned = slice.stages[stage];
  const StageSchedule& scheduled = call.schedule.stages[stage];
  const Kernel& kernel = planned.find(scheduled.mapping)->kernel;
  Plan::Arguments arguments;
  call.plan.bind(slice, planned, call.buffers, call.workspace, arguments);
  traced(call.tracer, stage + 1, planned.name.c_str(), [&] {
    if (kernel.host_call != nullptr) {
      kernel.host_call(&arguments, stream);
    } else {
      queue_kernel(planned.name.c_str(), kernel, scheduled.shape, &arguments, stream, start);
    }
  });
}

void Executor::queue_copies_out(const Call& call, const Slice& slice, Stream stream) {
  if (!has_copies(call.buffers)) {
    return;
  }
  const Spec& spec = call.plan.spec();
  traced(call.tracer, slice.stages.size() + 1, "copy-out", [&] {
    for (size_t i = spec.inputs.size(); i < spec.buffer_count(); ++i) {
      const Binding& place = call.buffers[i];
      const size_t stride = spec.buffer(i).stride();
      const size_t offset = slice.first * stride;
      if (is_copied(place)) {
        queue_copy({place.host + offset, place.device + offset, slice.count * stride}, stream);
      }
    }
  });
}

}  // namespace pqbench
