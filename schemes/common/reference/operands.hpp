// Inputs for the standalone kernels.
#pragma once

#include <string_view>

#include "schemes/common/reference/workloads.hpp"

namespace pqbench {

/// Integers from `least` to `most`, stored little-endian in two's complement.
struct OperandFormat {
  size_t bytes;  ///< 1, 2 or 4.
  int least;
  int most;

  [[nodiscard]] int read(ByteView values, size_t index) const {
    const uint8_t* at = &values[bytes * index];
    return bytes == 1   ? static_cast<int8_t>(at[0])
           : bytes == 2 ? at[0] | at[1] << 8
                        : at[0] | at[1] << 8 | at[2] << 16 | at[3] << 24;
  }

  void write(ByteSpan values, size_t index, int value) const {
    for (size_t byte = 0; byte < bytes; ++byte) {
      values[index * bytes + byte] = static_cast<uint8_t>(value >> 8 * byte);
    }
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
