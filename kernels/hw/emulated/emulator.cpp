#include "kernels/hw/emulated/emulator.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

#include "base/parallel.hpp"
#include "kernels/hw/emulated/fiber_block.hpp"

namespace pqbench::emulator {
namespace {

using Regions = std::span<const std::span<std::byte>>;

/// A launch that writes more is not replayed, which would triple its memory.
constexpr size_t most_replayed_bytes = size_t{64} << 20;

size_t total_bytes(Regions regions) {
  size_t bytes = 0;
  for (const std::span<std::byte> region : regions) {
    bytes += region.size();
  }
  return bytes;
}

std::vector<std::byte> save(Regions regions) {
  std::vector<std::byte> saved;
  saved.reserve(total_bytes(regions));
  for (const std::span<std::byte> region : regions) {
    saved.insert(saved.end(), region.begin(), region.end());
  }
  return saved;
}

void restore(Regions regions, const std::vector<std::byte>& saved) {
  const std::byte* next = saved.data();
  for (const std::span<std::byte> region : regions) {
    std::copy_n(next, region.size(), region.data());
    next += region.size();
  }
}

/// Lanes must wait for each other at a shuffle, vote or mma, and so here these order memory, which
/// on a GPU they do not. So the block runs again with their results known beforehand, and no lane
/// waits but at a barrier. A kernel that has all its barriers then does just the same.
std::optional<std::string> run_first_block_twice(const Launch& launch, Order order,
                                                 Regions written) {
  const std::vector<std::byte> before = save(written);
  FiberBlock block(launch, 0, order);
  const Transcript transcript = block.record();
  if (block.out_of_range || std::ranges::all_of(transcript, &Transcript::value_type::empty)) {
    return block.out_of_range;
  }
  const std::vector<std::byte> after = save(written);
  restore(written, before);
  const std::optional<Meeting> departure = FiberBlock(launch, 0, order).replay(transcript);
  if (!departure && save(written) == after) {
    return std::nullopt;
  }
  restore(written, after);
  return std::string("stage ") + launch.name +
         " lacks a sync_warp: a shuffle, vote or mma does not order memory, and " +
         (departure ? "what a lane brings to " + describe(*departure) : "what the stage writes") +
         " depends on that order";
}

}  // namespace

std::optional<std::string> run(const Launch& launch, Order order, Regions written) {
  const bool replays = !is_tracking_secrets() && total_bytes(written) <= most_replayed_bytes;
  std::optional<std::string> fault;
  if (replays) {
    fault = run_first_block_twice(launch, order, written);
    heartbeat();
  }
  const unsigned first = replays ? 1 : 0;
  std::mutex fault_mutex;
  parallel_for(launch.shape.grid - first, [&](size_t index) {
    FiberBlock block(launch, first + static_cast<unsigned>(index), order);
    block.run();
    const std::scoped_lock lock(fault_mutex);
    if (!fault) {
      fault = block.out_of_range;
    }
  });
  return fault;
}

}  // namespace pqbench::emulator
