#include "harness/plugins/plugin_call.hpp"

#include <fmt/format.h>

#include <array>

#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "harness/worker/strays.hpp"

namespace pqbench {
namespace {

struct Call {
  static constexpr size_t max_buffers = 16;

  const pqbench_implementation* entry;
  size_t count;
  size_t input_count;
  size_t output_count;
  std::array<pqbench_buffer, max_buffers> buffers{};  ///< The inputs, then the outputs.
  uint8_t* scratch = nullptr;

  [[nodiscard]] Call only_item(size_t index) const {
    Call call = *this;
    call.count = 1;
    for (pqbench_buffer& buffer : call.buffers) {
      buffer.data += index * buffer.stride;
    }
    call.scratch += index * entry->scratch_bytes;
    return call;
  }

  void make(void* stream) const {
    const pqbench_batch batch{.count = count,
                              .input_count = input_count,
                              .inputs = buffers.data(),
                              .output_count = output_count,
                              .outputs = buffers.data() + input_count,
                              .scratch = scratch,
                              .stream = entry->place == PQBENCH_DEVICE ? stream : nullptr};
    const char* reason = nullptr;
    const int status = entry->run(entry->context, &batch, &reason);
    exit_if_stray();
    if (status == PQBENCH_OK) {
      return;
    }
    const std::string message = reason != nullptr
                                    ? fmt::format("the plug-in says: {}", reason)
                                    : fmt::format("the plug-in gave status {}", status);
    if (status == PQBENCH_UNSUPPORTED) {
      throw Unsupported(message);
    }
    throw DeviceError(message);
  }
};

void run(const void* arguments, void* stream) {
  const auto& call = *static_cast<const Call*>(arguments);
  if (call.entry->place == PQBENCH_HOST_BY_ITEM) {
    parallel_for(call.count, [&](size_t index) { call.only_item(index).make(stream); });
  } else {
    call.make(stream);
  }
}

}  // namespace

Stage plugin_stage(const pqbench_implementation& entry, const Spec& spec, const Batch& batch) {
  Call call{&entry, batch.count, spec.inputs.size(), spec.outputs.size()};
  for (size_t i = 0; i < spec.buffer_count(); ++i) {
    const Buffer& buffer = spec.buffer(i);
    const Items items = batch[buffer.name];
    call.buffers.at(i) = {buffer.name.c_str(), reinterpret_cast<uint8_t*>(items.base), buffer.bytes,
                          items.stride};
  }
  if (entry.scratch_bytes > 0) {
    call.scratch = reinterpret_cast<uint8_t*>(batch.scratch(entry.scratch_bytes).base);
  }
  return {.name = "plug-in",
          .kernels = {{.kernel = {.host_call = run}}},
          .arguments = pack_arguments(call)};
}

}  // namespace pqbench
