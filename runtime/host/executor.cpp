// The executors of the `cpu` and `emulator` back ends, whose device is the host.
#include "runtime/executor.hpp"

#include <algorithm>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "base/errors.hpp"
#include "kernels/hw/emulated/emulator.hpp"
#include "runtime/host/step_graph.hpp"
#include "runtime/rules.hpp"

namespace pqbench {
namespace {

/// Runs host calls, in the order of the list.
class HostExecutor : public Executor {
 public:
  [[nodiscard]] DeviceProperties properties() const override { return emulator_properties(); }

  KernelFacts examine(const Kernel& /*kernel*/, unsigned /*block*/) override {
    return {.resident_blocks = properties().sm_count};
  }

 private:
  void queue_batch(const Call& call, Stream /*stream*/) override {
    queue_shared_copies(call, nullptr);
    for (size_t index = 0; index < call.plan.slice_count(); ++index) {
      const Slice slice = call.plan.slice(index);
      queue_copies_in(call, slice, nullptr);
      for (size_t stage = 0; stage < slice.stages.size(); ++stage) {
        queue_stage(call, slice, stage, nullptr);
      }
      queue_copies_out(call, slice, nullptr);
    }
  }

  void queue_copy(const Copy& copy, Stream /*stream*/) override {
    std::copy_n(copy.from, copy.bytes, copy.to);
  }

  void queue_kernel(const char* name, const Kernel& /*kernel*/, Shape /*shape*/,
                    void* /*arguments*/, Stream /*stream*/, Start /*start*/) override {
    throw std::logic_error(std::string("the cpu back end cannot run the kernel of ") + name);
  }
};

#ifdef PQ_HAS_EMULATOR
/// A batch has no race if its streams order all that its stages declare, and its stages write no
/// more than they declare. This checks both. What no declaration covers, such as a kernel's static
/// memory or a missing barrier, shows because every other batch runs backwards, as far as it may.
class EmulatedExecutor final : public HostExecutor {
 public:
  explicit EmulatedExecutor(const Generation* generation) : generation_(generation) {}

  [[nodiscard]] DeviceProperties properties() const override {
    return generation_ != nullptr ? generation_->properties() : HostExecutor::properties();
  }

  KernelFacts examine(const Kernel& kernel, unsigned block) override {
    return generation_ != nullptr ? generation_->examine(kernel, block)
                                  : HostExecutor::examine(kernel, block);
  }

 private:
  void queue_batch(const Call& call, Stream /*stream*/) override {
    StepGraph graph;
    assign_streams(call.plan, call.schedule, call.is_serial(), graph);
    if (const auto race = graph.find_race(call.plan)) {
      throw DeviceError(*race);
    }
    is_backwards_ = batches_++ % 2 == 1;
    fault_.reset();
    for (const Step step : is_backwards_ ? graph.latest_first() : graph.side_by_side()) {
      if (step.kind == Step::Kind::stage) {
        run_stage(call, step);
      } else {
        queue_step(call, step, nullptr);
      }
    }
    if (fault_) {
      throw KernelFault(*fault_);
    }
  }

  void run_stage(const Call& call, Step step) {
    const Slice slice = call.plan.slice(step.slice);
    const PlannedStage& stage = slice.stages[step.stage];
    const auto memory = [&](size_t region) {
      return call.plan.memory_of(slice, region, call.buffers, call.workspace);
    };
    std::vector<std::pair<size_t, size_t>> digests;
    written_.clear();
    for (const size_t region : stage.touched) {
      if (stage.may_write(region, call.plan.spec())) {
        written_.push_back(memory(region));
      } else if (stage.writes && !emulator::is_tracking_secrets()) {
        digests.emplace_back(region, digest(memory(region)));
      }
    }
    queue_step(call, step, nullptr);
    for (const auto& [region, before] : digests) {
      // It comes first, as it would also make a replayed block differ.
      if (digest(memory(region)) != before && !fault_) {
        fault_ = "stage " + stage.name + " writes to " + call.plan.region_name(region) +
                 ", which its `writes` does not name";
      }
    }
    if (auto in_kernel = std::exchange(kernel_fault_, std::nullopt); !fault_) {
      fault_ = std::move(in_kernel);
    }
  }

  void queue_kernel(const char* name, const Kernel& kernel, Shape shape, void* arguments,
                    Stream /*stream*/, Start /*start*/) override {
    if (kernel.emulated_entry == nullptr) {
      throw UsageError(std::string("stage ") + name + " was planned for another back end");
    }
    kernel_fault_ = emulator::run(
        {name, kernel, shape, arguments},
        is_backwards_ ? emulator::Order::descending : emulator::Order::ascending, written_);
  }

  static size_t digest(std::span<const std::byte> memory) {
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(memory.data()), memory.size()});
  }

  const Generation* generation_;
  unsigned batches_ = 0;
  bool is_backwards_ = false;
  std::optional<std::string> fault_;  ///< The batch's first.
  /// Of the stage that is running.
  std::vector<std::span<std::byte>> written_;
  std::optional<std::string> kernel_fault_;
};
#endif

}  // namespace

std::unique_ptr<Executor> make_host_executor(Backend backend,
                                             [[maybe_unused]] const Generation* generation) {
  if (backend == Backend::cpu) {
    return std::make_unique<HostExecutor>();
  }
#ifdef PQ_HAS_EMULATOR
  return std::make_unique<EmulatedExecutor>(generation);
#else
  throw DeviceError(
      "this build has no emulator: install Boost.Context (libboost-context-dev) and build again");
#endif
}

}  // namespace pqbench
