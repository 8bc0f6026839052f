#include "harness/plugins/plugin_call.hpp"

#include <fmt/format.h>

#include <array>
#include <cstddef>
#include <memory>

#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "harness/worker/strays.hpp"

namespace pqbench {
namespace {

static_assert(sizeof(pqbench_extent) == sizeof(Extent) &&
              offsetof(pqbench_extent, bytes) == offsetof(Extent, bytes));

void throw_unless_ok(int status, const char* reason) {
  exit_if_stray();
  if (status == PQBENCH_OK) {
    return;
  }
  const std::string message = reason != nullptr ? fmt::format("the plug-in says: {}", reason)
                                                : fmt::format("the plug-in gave status {}", status);
  if (status == PQBENCH_UNSUPPORTED) {
    throw Unsupported(message);
  }
  throw DeviceError(message);
}

/// One implementation with one choice of its options, from `set_up` to `tear_down`.
class Session {
 public:
  Session(const PluginEntry& entry, LaunchOptions options, Launch given)
      : entry_(entry), options_(std::move(options)), given_(std::move(given)) {}
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { tear_down(); }

  [[nodiscard]] const PluginEntry& entry() const { return entry_; }

  void set_up_for(size_t count) {
    if (launch_ && launch_->count == count) {
      return;
    }
    tear_down();
    Launch chosen = options_.complete(given_, count);
    parameters_.clear();
    for (const LaunchOptions::Parameter& parameter : options_.parameters) {
      parameters_.push_back(chosen[parameter.name]);
    }
    pqbench_launch launch{entry_.context,     count,  chosen["grid"], chosen["block"],
                          parameters_.data(), nullptr};
    if (entry_.set_up != nullptr) {
      const char* reason = nullptr;
      const int status = entry_.set_up(&launch, &reason);
      throw_unless_ok(status, reason);
    }
    launch_ = launch;
  }

  void run(const pqbench_batch& batch) const {
    const char* reason = nullptr;
    const int status = entry_.run != nullptr ? entry_.run(&*launch_, &batch, &reason)
                                             : entry_.first_run(entry_.context, &batch, &reason);
    throw_unless_ok(status, reason);
  }

 private:
  void tear_down() {
    if (launch_ && entry_.tear_down != nullptr) {
      entry_.tear_down(&*launch_);
      exit_if_stray();
    }
    launch_.reset();
  }

  PluginEntry entry_;
  LaunchOptions options_;
  Launch given_;
  std::vector<uint32_t> parameters_;
  std::optional<pqbench_launch> launch_;
};

struct Call {
  static constexpr size_t max_buffers = 16;

  Session* session;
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
    call.scratch += index * session->entry().scratch_bytes;
    return call;
  }

  void make(void* stream) const {
    session->run({.count = count,
                  .input_count = input_count,
                  .inputs = buffers.data(),
                  .output_count = output_count,
                  .outputs = buffers.data() + input_count,
                  .scratch = scratch,
                  .stream = session->entry().place == PQBENCH_DEVICE ? stream : nullptr});
  }
};

void run(const void* arguments, void* stream) {
  const auto& call = *static_cast<const Call*>(arguments);
  call.session->set_up_for(call.count);
  if (call.session->entry().place == PQBENCH_HOST_BY_ITEM) {
    parallel_for(call.count, [&](size_t index) { call.only_item(index).make(stream); });
  } else {
    call.make(stream);
  }
}

Stage plugin_stage(Session& session, const Spec& spec, const Batch& batch) {
  Call call{&session, batch.count, spec.inputs.size(), spec.outputs.size()};
  for (size_t i = 0; i < spec.buffer_count(); ++i) {
    const Buffer& buffer = spec.buffer(i);
    const Items items = batch[buffer.name];
    call.buffers.at(i) = {buffer.name.c_str(), reinterpret_cast<uint8_t*>(items.base),
                          buffer.is_variable ? 0 : buffer.bytes, items.stride};
  }
  if (const size_t bytes = session.entry().scratch_bytes; bytes > 0) {
    call.scratch = reinterpret_cast<uint8_t*>(batch.scratch(bytes).base);
  }
  return {.name = "plug-in",
          .kernels = {{.kernel = {.host_call = run}}},
          .arguments = pack_arguments(call)};
}

}  // namespace

Planner plugin_planner(const PluginEntry& entry, const Spec& spec, const LaunchOptions& options,
                       const Launch& given) {
  return [session = std::make_shared<Session>(entry, options, given), &spec](const Batch& batch) {
    return std::vector{plugin_stage(*session, spec, batch)};
  };
}

}  // namespace pqbench
