// How a batch is laid over a device: its slices, and each stage's path and launch shape.
#pragma once

#include <vector>

#include "harness/check/device.hpp"
#include "harness/select/configurations.hpp"

namespace pqbench {

/// Copies, and the stages of a large KEM batch, gain from overlapping. A `grid` that is given means
/// the whole batch, so it keeps it in one piece on the device.
size_t choose_slices(const Device& device, const Configuration& configuration);

/// With no path given, a stage gives each sponge a warp if it has too few to fill the device, in
/// all the slices that run together.
void choose_paths(const Device& device, std::vector<Launch>& launches, std::optional<Path> path,
                  size_t slices = 1);

/// `latency` if any stage took it. Empty if none had the choice.
std::optional<Path> path_taken(const std::vector<Launch>& launches);

/// Shrinks the grid of each memory-bound stage, so that another slice fits beside it on every SM.
void leave_room(Device& device, std::vector<Launch>& launches);

/// Gives the same stages, on other items, the model's kernels and shapes.
void follow(const std::vector<Launch>& model, std::vector<Launch>& launches);

/// The method's stages take `grid` and `block`; the others, and `auto`, suit the batch and the
/// device. Throws Unsupported for a shape that a stage cannot take.
void choose_shapes(Device& device, std::vector<Launch>& launches, Amount grid, Amount block);

}  // namespace pqbench
