// Turning the `grid` and `block` axes into each stage's launch shape.
#pragma once

#include <vector>

#include "harness/numbers.hpp"
#include "kernels/hw/device.hpp"

namespace pqbench {

/// The method's stages take `grid` and `block`; the others, and `auto`, suit the batch and the
/// device. Throws Unsupported for a shape that a stage cannot take.
void choose_shapes(Device& device, std::vector<Launch>& launches, Amount grid, Amount block);

}  // namespace pqbench
