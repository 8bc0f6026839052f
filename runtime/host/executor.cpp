// The executors of the `cpu` and `emulator` back ends, whose device is the host.
#include "runtime/executor.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "base/errors.hpp"
#include "kernels/hw/emulated/emulator.hpp"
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

 protected:
  void run(const Call& call, const std::vector<size_t>& order) {
    queue_shared_copies(call, nullptr);
    for (size_t index = 0; index < call.plan.slice_count(); ++index) {
      const Slice slice = call.plan.slice(index);
      queue_copies_in(call, slice, nullptr);
      for (const size_t stage : order) {
        queue_stage(call, slice, stage, nullptr);
      }
      queue_copies_out(call, slice, nullptr);
    }
  }

  static std::vector<size_t> list_order(const Plan& plan) {
    std::vector<size_t> order(plan.stages().size());
    std::iota(order.begin(), order.end(), 0);
    return order;
  }

 private:
  void queue_batch(const Call& call, Stream /*stream*/) override {
    run(call, list_order(call.plan));
  }

  void queue_copy(const Copy& copy, Stream /*stream*/) override {
    std::copy_n(copy.from, copy.bytes, copy.to);
  }

  void queue_kernel(const char* name, const Kernel& /*kernel*/, Shape /*shape*/,
                    void* /*arguments*/, Stream /*stream*/) override {
    throw std::logic_error(std::string("the cpu back end cannot run the kernel of ") + name);
  }
};

#ifdef PQ_HAS_EMULATOR
/// Every other batch runs backwards, as far as it may: its threads in the opposite order, and of
/// the stages that are ready, the last in the list. So a missing barrier shows, and so does a write
/// that a stage does not declare.
class EmulatedExecutor final : public HostExecutor {
  void queue_batch(const Call& call, Stream /*stream*/) override {
    is_backwards_ = batches_++ % 2 == 1;
    out_of_range_.reset();
    run(call, is_backwards_ ? latest_first(call.plan.stages()) : list_order(call.plan));
    if (out_of_range_) {
      throw RangeError(*out_of_range_);
    }
  }

  void queue_kernel(const char* name, const Kernel& kernel, Shape shape, void* arguments,
                    Stream /*stream*/) override {
    if (kernel.emulated_entry == nullptr) {
      throw UsageError(std::string("stage ") + name + " was planned for another back end");
    }
    auto failure =
        emulator::run({name, kernel, shape, arguments},
                      is_backwards_ ? emulator::Order::descending : emulator::Order::ascending);
    if (!out_of_range_) {
      out_of_range_ = std::move(failure);
    }
  }

  static std::vector<size_t> latest_first(std::span<const PlannedStage> stages) {
    std::vector<size_t> order;
    std::vector<bool> is_done(stages.size());
    while (order.size() < stages.size()) {
      size_t next = stages.size() - 1;
      while (is_done[next] ||
             !std::ranges::all_of(stages[next].after, [&](size_t i) { return is_done[i]; })) {
        --next;
      }
      is_done[next] = true;
      order.push_back(next);
    }
    return order;
  }

  unsigned batches_ = 0;
  bool is_backwards_ = false;
  std::optional<std::string> out_of_range_;
};
#endif

}  // namespace

std::unique_ptr<Executor> make_host_executor(Backend backend) {
  if (backend == Backend::cpu) {
    return std::make_unique<HostExecutor>();
  }
#ifdef PQ_HAS_EMULATOR
  return std::make_unique<EmulatedExecutor>();
#else
  throw DeviceError(
      "this build has no emulator: install Boost.Context (libboost-context-dev) and build again");
#endif
}

}  // namespace pqbench
