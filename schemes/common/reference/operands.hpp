// Inputs for the standalone kernels.
#pragma once

#include <string_view>

#include "schemes/common/reference/workloads.hpp"

namespace pqbench {

/// Integers from `least` to `most`, stored little-endian in two's complement.
struct OperandFormat {
  size_t bytes;  ///< 1 or 2.
  int least;
  int most;

  [[nodiscard]] int read(ByteView values, size_t index) const {
    return bytes == 1 ? static_cast<int8_t>(values[index])
                      : values[2 * index] + 256 * values[2 * index + 1];
  }

  /// `count` values for one item. Item 0 is uniform, so that a batch of one is typical. Then come
  /// extreme values: constant, in square waves of each period up to 256, and in one item in four at
  /// random.
  [[nodiscard]] Bytes make(std::string_view buffer, size_t count, uint64_t seed,
                           size_t index) const;
};

/// The `make_input` of a product whose operands fill their buffers with values of these formats.
std::function<Record(uint64_t, size_t)> product_inputs(const Spec& spec, OperandFormat matrix,
                                                       OperandFormat input);

}  // namespace pqbench
