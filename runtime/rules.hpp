// The rules that choose a schedule. They go by the device's properties, and know no GPU by name.
#pragma once

#include <array>
#include <optional>

#include "runtime/device_model.hpp"
#include "runtime/schedule.hpp"

namespace pqbench {

/// Whether the stages that hash give each sponge a warp, a thread, or one bit of many registers.
enum class Path : uint8_t { latency, throughput, sliced };

inline constexpr std::array all_paths{Path::throughput, Path::latency, Path::sliced};

/// What the caller has decided. The rules fill in the rest.
struct Overrides {
  std::optional<size_t> slices{};
  std::optional<Path> path{};
  /// Of the stages that hold the method. A grid is the whole batch's, unless `slices` is given.
  std::optional<size_t> grid{};
  std::optional<size_t> block{};
};

DeviceProperties gpu_properties(unsigned sm_count, bool can_chain = false);
DeviceProperties emulator_properties();

/// What to plan the batch with. `has_copies` if its buffers start and end on the host.
size_t choose_slices(const Spec& spec, size_t batch, bool has_copies,
                     const DeviceProperties& device, const Overrides& overrides = {});

/// Throws Unsupported for a launch shape that a stage cannot take.
Schedule choose_schedule(const Plan& plan, DeviceModel& device, const Overrides& overrides = {});

/// The grid that the rules would give one of a stage's kernels, in blocks of this size. Throws
/// Unsupported if it cannot take those.
unsigned choose_grid(const Stage& stage, const StageKernel& kernel, unsigned block, size_t slices,
                     DeviceModel& device);

/// Puts the stages that need not wait for the others on side branches.
void choose_branches(const Plan& plan, Schedule& schedule);

/// `latency` if any stage takes it, or else `sliced` if any does. Empty if none has the choice.
std::optional<Path> path_of(const Schedule& schedule);

}  // namespace pqbench
