#include "kernels/hw/emulated/fiber_block.hpp"

#include <algorithm>
#include <new>
#include <string_view>

#include "base/errors.hpp"

namespace pqbench::emulator {
namespace {

constexpr std::byte shared_poison{0xA7};
constexpr std::align_val_t shared_alignment{128};
#ifdef PQ_SANITIZE
constexpr size_t shared_guard_bytes = 0;  // The sanitizer's own guard sees reads as well.
#else
constexpr size_t shared_guard_bytes = 256;
#endif

/// 4 MiB for each warp. In a replay, lanes wait as usual at any later exchange.
constexpr size_t most_recorded = 4096;

/// CUDA lets the two sides of a branch each have their own `sync_warp`.
bool are_one(Meeting a, Meeting b) {
  return a.collective == b.collective &&
         (a.collective == Collective::sync_warp ||
          (a.site.line() == b.site.line() && a.site.column() == b.site.column()));
}

}  // namespace

std::string describe(Meeting meeting) {
  constexpr std::array names{"a sync_warp", "a sync_block", "a shuffle", "a vote", "an mma"};
  const std::string_view path = meeting.site.file_name();
  return names.at(static_cast<size_t>(meeting.collective)) + std::string(" (") +
         std::string(path.substr(path.rfind('/') + 1)) + ":" + std::to_string(meeting.site.line()) +
         ")";
}

void FiberBlock::FreeShared::operator()(std::byte* memory) const {
  operator delete(memory, shared_alignment);
}

FiberBlock::FiberBlock(const Launch& launch, unsigned block_index, Order order)
    : launch_(launch),
      order_(order),
      shared_bytes_(launch.kernel.traits.shared_bytes(launch.shape.block)),
      shared_(static_cast<std::byte*>(operator new(shared_bytes_ + shared_guard_bytes,
                                                   shared_alignment))),
      warps_(launch.shape.block / warp_size),
      threads_(launch.shape.block) {
  shape = launch.shape;
  index = block_index;
  shared = shared_.get();
  std::fill_n(shared, shared_bytes_ + shared_guard_bytes, shared_poison);
  for (Thread& each : threads_) {
    each.fiber.start([&launch] { launch.kernel.emulated_entry(launch.arguments); });
  }
}

/// Each warp runs as far as it can before the next starts, which is the worst skew possible.
void FiberBlock::run() {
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
  if (departure_) {
    return;
  }
  if (parting_) {
    throw DeviceError(*parting_);
  }
  for (const Thread& each : threads_) {
    if (!each.fiber.is_done()) {
      throw DeviceError(stage() + " waits at a barrier that some threads skip: " +
                        describe(each.barrier->first_meeting));
    }
  }
  const std::span guard(shared + shared_bytes_, shared_guard_bytes);
  if (std::ranges::any_of(guard, [](std::byte value) { return value != shared_poison; })) {
    throw DeviceError(stage() + " wrote past its shared memory");
  }
}

Transcript FiberBlock::record() {
  Transcript transcript(warps_.size());
  recording_ = &transcript;
  run();
  recording_ = nullptr;
  return transcript;
}

std::optional<Meeting> FiberBlock::replay(const Transcript& transcript) {
  replaying_ = &transcript;
  run();
  return departure_;
}

const WarpRegisters& FiberBlock::exchange(const Registers& mine, Meeting meeting) {
  const unsigned number = thread / warp_size;
  const unsigned lane = thread % warp_size;
  if (Thread& self = threads_[thread];
      replaying_ != nullptr && self.replayed < (*replaying_)[number].size()) {
    const WarpRegisters& lanes = (*replaying_)[number][self.replayed++];
    if (lanes[lane] != mine) {
      departure_ = meeting;
      self.fiber.pause();
    }
    return lanes;
  }
  Warp& warp = warps_[number];
  WarpRegisters& lanes = warp.registers[warp.barrier.generation % 2];
  lanes[lane] = mine;
  if (recording_ != nullptr && warp.barrier.waiting == warp_size - 1 &&
      (*recording_)[number].size() < most_recorded) {
    (*recording_)[number].push_back(lanes);
  }
  wait(warp.barrier, warp_size, meeting);
  return lanes;
}

void FiberBlock::sync_warp(Site site) {
  wait(warps_[thread / warp_size].barrier, warp_size, {Collective::sync_warp, site});
}

void FiberBlock::sync_block(Site site) {
  wait(barrier_, shape.block, {Collective::sync_block, site});
}

void FiberBlock::check_range(int64_t value, int64_t least, int64_t most, const char* what) {
  if (!is_tracking_secrets() && !out_of_range) {
    describe_if_outside(value, least, most, what);
  }
}

bool FiberBlock::step(unsigned warp) {
  bool moved = false;
  for (unsigned lane = 0; lane < warp_size && !parting_ && !departure_; ++lane) {
    thread = warp * warp_size + ordered(lane, warp_size);
    if (Thread& each = threads_[thread]; each.can_run()) {
      each.fiber.resume();
      moved = true;
    }
  }
  return moved;
}

/// The last to arrive pauses too, so that threads always leave a barrier in the chosen order.
void FiberBlock::wait(Barrier& barrier, unsigned parties, Meeting meeting) {
  if (barrier.waiting == 0) {
    barrier.first_thread = thread;
    barrier.first_meeting = meeting;
  } else if (!are_one(barrier.first_meeting, meeting)) {
    describe_parting(barrier, meeting);
  }
  Thread& self = threads_[thread];
  self.barrier = &barrier;
  self.generation = barrier.generation;
  if (++barrier.waiting == parties) {
    barrier.waiting = 0;
    ++barrier.generation;
  }
  self.fiber.pause();
}

/// Inlined, its comparison could be made before the test for secrets.
[[gnu::noinline]] void FiberBlock::describe_if_outside(int64_t value, int64_t least, int64_t most,
                                                       const char* what) {
  if (value < least || value > most) {
    describe_range(value, least, most, what);
  }
}

[[gnu::noinline]] void FiberBlock::describe_range(int64_t value, int64_t least, int64_t most,
                                                  const char* what) {
  out_of_range = stage() + ": " + what + " is " + std::to_string(value) + ", outside [" +
                 std::to_string(least) + ", " + std::to_string(most) + "]";
}

[[gnu::noinline]] void FiberBlock::describe_parting(const Barrier& barrier, Meeting meeting) {
  const char* what = &barrier == &barrier_ ? "barriers" : "collectives";
  parting_ = stage() + " has threads meet at different " + what + ": thread " +
             std::to_string(barrier.first_thread) + " at " + describe(barrier.first_meeting) +
             ", and thread " + std::to_string(thread) + " at " + describe(meeting);
}

unsigned FiberBlock::ordered(unsigned place, size_t count) const {
  return order_ == Order::ascending ? place : static_cast<unsigned>(count) - 1 - place;
}

std::string FiberBlock::stage() const { return std::string("stage ") + launch_.name; }

}  // namespace pqbench::emulator
