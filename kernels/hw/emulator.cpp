#include "kernels/hw/emulator.hpp"

#include <algorithm>
#include <atomic>
#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>
#include <utility>
#include <vector>

#include "kernels/hw/errors.hpp"
#include "kernels/hw/parallel.hpp"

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
  std::array<std::array<Registers, warp_size>, 2> registers{};
};

struct Thread {
  fiber context;
  const Barrier* barrier = nullptr;
  uint64_t generation = 0;

  [[nodiscard]] bool can_run() const {
    return context && (barrier == nullptr || barrier->generation != generation);
  }
};

class Block;
thread_local Block* running = nullptr;
std::atomic<uint64_t> mma_total = 0;

class Block {
 public:
  Block(const Launch& launch, unsigned index, Order order)
      : launch_(launch),
        order_(order),
        shared_(launch.kernel.traits.shared_bytes(launch.shape.block) + shared_guard_bytes,
                shared_poison),
        position_{.shape = launch.shape, .block = index, .shared = shared_.data()},
        warps_(launch.shape.block / warp_size),
        threads_(launch.shape.block) {
    thread_local boost::context::pooled_fixedsize_stack stacks(stack_bytes);
    for (Thread& thread : threads_) {
      thread.context = fiber(std::allocator_arg, stacks, [this](fiber&& scheduler) {
        scheduler_ = std::move(scheduler);
        launch_.kernel.host_entry(launch_.arguments.data());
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
    if (std::ranges::any_of(threads_, [](const Thread& thread) { return !!thread.context; })) {
      throw DeviceError("stage " + launch_.name + " waits at a barrier that some threads skip");
    }
    if (!std::all_of(shared_.end() - shared_guard_bytes, shared_.end(),
                     [](std::byte value) { return value == shared_poison; })) {
      throw DeviceError("stage " + launch_.name + " wrote past its shared memory");
    }
  }

  [[nodiscard]] const Position& position() const { return position_; }

  const std::array<Registers, warp_size>& exchange(const Registers& mine) {
    Warp& warp = warps_[position_.thread / warp_size];
    auto& lanes = warp.registers[warp.barrier.generation % 2];
    lanes[position_.thread % warp_size] = mine;
    wait(warp.barrier, warp_size);
    return lanes;
  }

  void sync() { wait(barrier_, position_.shape.block); }

 private:
  [[nodiscard]] unsigned ordered(unsigned index, size_t count) const {
    return order_ == Order::ascending ? index : static_cast<unsigned>(count) - 1 - index;
  }

  bool step(unsigned warp) {
    bool moved = false;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      position_.thread = warp * warp_size + ordered(lane, warp_size);
      Thread& thread = threads_[position_.thread];
      if (thread.can_run()) {
        thread.context = std::move(thread.context).resume();
        moved = true;
      }
    }
    return moved;
  }

  /// The last to arrive yields too, so that threads always leave a barrier in the chosen order.
  void wait(Barrier& barrier, unsigned parties) {
    Thread& thread = threads_[position_.thread];
    thread.barrier = &barrier;
    thread.generation = barrier.generation;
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
  Position position_;
  Barrier barrier_;
  fiber scheduler_;
  std::vector<Warp> warps_;
  std::vector<Thread> threads_;
};

}  // namespace

void run(const Launch& launch, Order order) {
  parallel_for(launch.shape.grid,
               [&](size_t index) { Block(launch, static_cast<unsigned>(index), order).run(); });
}

uint64_t mma_count() { return mma_total; }

const Position& position() { return running->position(); }

const std::array<Registers, warp_size>& exchange(const Registers& mine) {
  return running->exchange(mine);
}

void sync_block() { running->sync(); }

void count_mma() {
  if (position().thread % warp_size == 0) {
    ++mma_total;
  }
}

}  // namespace pqbench::emulator
