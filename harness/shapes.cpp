#include "harness/shapes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/hw/errors.hpp"

namespace pqbench {
namespace {

constexpr size_t max_grid = INT32_MAX;

size_t divide_up(size_t a, size_t b) { return (a + b - 1) / b; }

Shape choose_shape(Device& device, const Launch& launch, Amount grid, Amount block) {
  const KernelTraits& traits = launch.kernel.traits;
  const size_t threads = block.is_auto() ? traits.default_block : block.number;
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

void choose_shapes(Device& device, std::vector<Launch>& launches, Amount grid, Amount block) {
  for (Launch& launch : launches) {
    launch.shape = launch.holds_method ? choose_shape(device, launch, grid, block)
                                       : choose_shape(device, launch, {}, {});
  }
}

}  // namespace pqbench
