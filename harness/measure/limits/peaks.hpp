// The most that each unit of a GPU can do, and the limit that this sets on an implementation.
#pragma once

#include <array>
#include <optional>

#include "harness/select/implementations.hpp"

namespace pqbench {

class Device;

/// Rates a second. One is empty if the GPU lacks the unit, or the memory to measure it.
struct Peaks {
  std::optional<double> keccak;
  std::optional<double> memory;          ///< Read and written.
  std::optional<double> read;            ///< As rated, not measured.
  std::optional<double> copy;            ///< Pinned, in the faster direction.
  std::optional<double> copy_both_ways;  ///< Each way, with both at once.
  std::optional<double> int32;
  std::optional<double> dp2a;
  std::optional<double> int8_tensor;
  std::optional<double> fp16_tensor;
  std::optional<double> int8_wgmma;
  std::optional<double> fp16_wgmma;
};

struct PeakField {
  const char* key;  ///< In `device.ceilings`.
  const char* title;
  const char* unit;
  std::optional<double> Peaks::* rate;
};

extern const std::array<PeakField, 11> peak_fields;

/// Takes about half a second.
Peaks measure_peaks(Device& gpu);

struct Limit {
  double ops_per_s;
  const char* bound;
  /// Work that is not counted may set a far lower one, so a share of this would mislead.
  bool is_loose = false;
};

/// The lowest of the peaks over what one item costs in each. A warm run may find its buffers in
/// L2, so memory does not bound it.
std::optional<Limit> find_limit(const Peaks& peaks, const Implementation& implementation,
                                bool warm);

}  // namespace pqbench
