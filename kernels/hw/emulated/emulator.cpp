#include "kernels/hw/emulated/emulator.hpp"

#include <algorithm>
#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>
#include <mutex>
#include <utility>
#include <vector>

#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "kernels/hw/secrets.hpp"

namespace pqbench::emulator {
namespace {

using boost::context::fiber;

constexpr size_t stack_bytes = size_t{64} * 1024;
constexpr std::byte shared_poison{0xA7};
constexpr size_t shared_guard_bytes = 256;

/// Releases its waiters by starting a new generation.
struct Barrier {
  unsigned waiting = 0;
  uint64_t generation = 0;
};

struct Warp {
  Barrier barrier;
  /// Two sets: a lane that runs ahead fills one while the others still read the other.
  std::array<WarpRegisters, 2> registers{};
};

struct Thread {
  fiber context;
  const Barrier* barrier = nullptr;
  uint64_t generation = 0;

  [[nodiscard]] bool can_run() const {
    return context && (barrier == nullptr || barrier->generation != generation);
  }
};

class Block final : public RunningBlock {
 public:
  Block(const Launch& launch, unsigned block_index, Order order)
      : launch_(launch),
        order_(order),
        shared_(launch.kernel.traits.shared_bytes(launch.shape.block) + shared_guard_bytes,
                shared_poison),
        warps_(launch.shape.block / warp_size),
        fibers_(launch.shape.block) {
    shape = launch.shape;
    index = block_index;
    shared = shared_.data();
    thread_local boost::context::pooled_fixedsize_stack stacks(stack_bytes);
    for (Thread& each : fibers_) {
      each.context = fiber(std::allocator_arg, stacks, [this](fiber&& scheduler) {
        scheduler_ = std::move(scheduler);
        launch_.kernel.emulated_entry(launch_.arguments);
        return std::move(scheduler_);
      });
    }
  }

  /// Each warp runs as far as it can before the next starts, which is the worst skew possible.
  void run() {
    running = this;
    for (bool moved = true; moved;) {
      moved = false;
      for (unsigned warp = 0; warp < warps_.size(); ++warp) {
        while (step(ordered(warp, warps_.size()))) {
          moved = true;
        }
      }
    }
    running = nullptr;
    if (std::ranges::any_of(fibers_, [](const Thread& each) { return !!each.context; })) {
      throw DeviceError(stage() + " waits at a barrier that some threads skip");
    }
    if (!std::all_of(shared_.end() - shared_guard_bytes, shared_.end(),
                     [](std::byte value) { return value == shared_poison; })) {
      throw DeviceError(stage() + " wrote past its shared memory");
    }
  }

  const WarpRegisters& exchange(const Registers& mine) override {
    Warp& warp = warps_[thread / warp_size];
    auto& lanes = warp.registers[warp.barrier.generation % 2];
    lanes[thread % warp_size] = mine;
    wait(warp.barrier, warp_size);
    return lanes;
  }

  void sync() override { wait(barrier_, shape.block); }

  void check_range(int64_t value, int64_t least, int64_t most, const char* what) override {
    // To a program that tracks secrets, the comparison would be a leak.
    if (on_declassify != nullptr || out_of_range) {
      return;
    }
    describe_if_outside(value, least, most, what);
  }

  std::optional<std::string> out_of_range;

 private:
  [[gnu::noinline]] void describe_if_outside(int64_t value, int64_t least, int64_t most,
                                             const char* what) {
    if (value < least || value > most) {
      out_of_range = stage() + ": " + what + " is " + std::to_string(value) + ", outside [" +
                     std::to_string(least) + ", " + std::to_string(most) + "]";
    }
  }

  [[nodiscard]] std::string stage() const { return std::string("stage ") + launch_.name; }

  [[nodiscard]] unsigned ordered(unsigned place, size_t count) const {
    return order_ == Order::ascending ? place : static_cast<unsigned>(count) - 1 - place;
  }

  bool step(unsigned warp) {
    bool moved = false;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      thread = warp * warp_size + ordered(lane, warp_size);
      Thread& each = fibers_[thread];
      if (each.can_run()) {
        each.context = std::move(each.context).resume();
        moved = true;
      }
    }
    return moved;
  }

  /// The last to arrive yields too, so that threads always leave a barrier in the chosen order.
  void wait(Barrier& barrier, unsigned parties) {
    Thread& each = fibers_[thread];
    each.barrier = &barrier;
    each.generation = barrier.generation;
    if (++barrier.waiting == parties) {
      barrier.waiting = 0;
      ++barrier.generation;
    }
    fiber resumer = std::move(scheduler_).resume();
    scheduler_ = std::move(resumer);
  }

  const Launch& launch_;
  Order order_;
  std::vector<std::byte> shared_;
  Barrier barrier_;
  fiber scheduler_;
  std::vector<Warp> warps_;
  std::vector<Thread> fibers_;
};

}  // namespace

std::optional<std::string> run(const Launch& launch, Order order) {
  std::optional<std::string> out_of_range;
  std::once_flag found;
  parallel_for(launch.shape.grid, [&](size_t index) {
    Block block(launch, static_cast<unsigned>(index), order);
    block.run();
    if (block.out_of_range) {
      std::call_once(found, [&] { out_of_range = block.out_of_range; });
    }
  });
  return out_of_range;
}

}  // namespace pqbench::emulator
