#include "runtime/rules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/sizes.hpp"

namespace pqbench {
namespace {

constexpr size_t max_grid = INT32_MAX;

/// The default, or the largest smaller block whose shared memory this card has.
unsigned usual_block(Device& device, const Kernel& kernel) {
  const KernelTraits& traits = kernel.traits;
  for (unsigned block = traits.default_block; block > traits.block_multiple;
       block -= traits.block_multiple) {
    try {
      device.prepare(kernel, block);
      return block;
    } catch (const Unsupported&) {
      continue;  // The smallest will give its reason.
    }
  }
  return traits.block_multiple;
}

Shape choose_shape(Device& device, const Launch& launch, Amount grid, Amount block) {
  const KernelTraits& traits = launch.kernel.traits;
  const size_t threads = block.is_auto() ? usual_block(device, launch.kernel) : block.number;
  if (threads % traits.block_multiple != 0 || threads > traits.max_block) {
    throw Unsupported(fmt::format("stage {} takes blocks in multiples of {} threads, up to {}",
                                  launch.name, traits.block_multiple, traits.max_block));
  }
  const KernelFacts facts = device.prepare(launch.kernel, threads);

  size_t blocks = grid.number * (grid.per_sm ? device.sm_count() : 1);
  if (grid.is_auto()) {
    const size_t for_one_pass = divide_up(launch.threads, threads);
    const size_t filling =
        std::max<size_t>(facts.resident_blocks, divide_up(for_one_pass, traits.passes));
    blocks = std::min({for_one_pass, filling, max_grid});
  }
  if (blocks > max_grid) {
    throw Unsupported(fmt::format("a grid has at most {} blocks", max_grid));
  }
  return {static_cast<unsigned>(blocks), static_cast<unsigned>(threads)};
}

}  // namespace

size_t choose_slices(const Device& device, const Configuration& configuration) {
  const Implementation& implementation = *configuration.implementation;
  const Workload& workload = *implementation.workload;
  if (implementation.from_host) {
    // More slices hide more of the first copy and the last. But each costs time to queue, and once
    // they take turns in the streams, those that run together must still fill the device.
    constexpr size_t slice_bytes = size_t{2} << 20;
    constexpr size_t most = 16;
    const size_t worth_queueing = configuration.batch * workload.bytes_moved() / slice_bytes;
    const size_t filling = most * configuration.batch / workload.gpu_batch;
    return std::clamp<size_t>(std::max(std::min(worth_queueing, Job::streams), filling), 1, most);
  }
  // A slice's thread-an-item stages need about a warp for each of an SM's four schedulers.
  constexpr size_t slice_per_sm = 120;
  const bool is_large = configuration.batch >= Job::streams * slice_per_sm * device.sm_count();
  return is_large && workload.is_kem_op() && configuration.grid.is_auto() ? Job::streams : 1;
}

void choose_paths(const Device& device, std::vector<Launch>& launches, std::optional<Path> path,
                  size_t slices) {
  // Past this, warps queue for an SM's shuffles for longer than a thread takes alone.
  constexpr size_t sponges_per_sm = 18;
  for (Launch& launch : launches) {
    const size_t at_once = launch.threads * std::min(slices, Job::streams);
    const bool has_few = at_once <= sponges_per_sm * device.sm_count();
    if (launch.by_warp && (path ? path == Path::latency : has_few)) {
      launch.kernel = *launch.by_warp;
      launch.threads *= warp_size;
      launch.is_by_warp = true;
    }
  }
}

std::optional<Path> path_taken(const std::vector<Launch>& launches) {
  if (std::ranges::none_of(launches,
                           [](const Launch& launch) { return launch.by_warp.has_value(); })) {
    return std::nullopt;
  }
  return std::ranges::any_of(launches, &Launch::is_by_warp) ? Path::latency : Path::throughput;
}

void leave_room(Device& device, std::vector<Launch>& launches) {
  for (Launch& launch : launches) {
    if (launch.is_memory_bound) {
      const size_t resident = device.prepare(launch.kernel, launch.shape.block).resident_blocks;
      launch.shape.grid = std::min<size_t>(launch.shape.grid, divide_up(3 * resident, 4));
    }
  }
}

void follow(const std::vector<Launch>& model, std::vector<Launch>& launches) {
  for (size_t i = 0; i < launches.size(); ++i) {
    launches[i].kernel = model.at(i).kernel;
    launches[i].shape = model[i].shape;
  }
}

void choose_shapes(Device& device, std::vector<Launch>& launches, Amount grid, Amount block) {
  for (Launch& launch : launches) {
    launch.shape = launch.holds_method ? choose_shape(device, launch, grid, block)
                                       : choose_shape(device, launch, {}, {});
  }
}

}  // namespace pqbench
