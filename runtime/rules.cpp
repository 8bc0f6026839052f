#include "runtime/rules.hpp"

#include <algorithm>
#include <bit>

#include "base/errors.hpp"
#include "base/sizes.hpp"
#include "runtime/streams.hpp"

namespace pqbench {
namespace {

// These figures were measured on an H100. Those that grow with the device are given for one SM.

/// Two warps for each of an SM's four schedulers.
constexpr size_t filling_threads_per_sm = 256;
/// A slice's thread-an-item stages need about a warp for each scheduler.
constexpr size_t slice_items_per_sm = 120;
/// Past this, warps queue for an SM's shuffles for longer than a thread takes alone.
constexpr size_t warp_sponges_per_sm = 18;
/// A slice with less to copy costs more to queue than it hides.
constexpr size_t least_slice_copy_bytes = size_t{2} << 20;
constexpr size_t most_copied_slices = 16;
/// Kernels that overlap give up L1 for shared memory. Beside a stage that fills the device this
/// many times over, that costs more than the overlap saves.
constexpr size_t most_waves_with_branches = 32;

constexpr size_t max_grid = INT32_MAX;

/// More slices hide more of the first copy and the last. But once they take turns in the streams,
/// those that run together must still fill the device.
size_t slices_with_copies(const Spec& spec, size_t batch) {
  const size_t worth_queueing = batch * spec.bytes_moved() / least_slice_copy_bytes;
  const size_t filling = most_copied_slices * batch / std::max<size_t>(1, spec.full_batch);
  return std::clamp<size_t>(std::max(std::min(worth_queueing, Plan::overlapping_slices), filling),
                            1, most_copied_slices);
}

bool fits(DeviceModel& device, const Kernel& kernel, unsigned block) {
  try {
    device.examine(kernel, block);
    return true;
  } catch (const Unsupported&) {
    return false;
  }
}

/// The default, or the largest smaller block whose shared memory the device has. If there is none,
/// the smallest, which will give its reason.
unsigned usual_block(DeviceModel& device, const Kernel& kernel) {
  const KernelTraits& traits = kernel.traits;
  unsigned block = traits.default_block;
  while (block > traits.block_multiple && !fits(device, kernel, block)) {
    block -= traits.block_multiple;
  }
  return block;
}

/// With fewer than two warps for each scheduler, sliced warps wait for their own shuffles.
bool suits_slicing(const Kernel& sliced, size_t sponges, DeviceModel& model) {
  const DeviceProperties device = model.properties();
  const unsigned block = usual_block(model, sliced);
  return sponges >= sliced_sponges / warp_size * device.threads_to_fill &&
         fits(model, sliced, block) &&
         model.examine(sliced, block).resident_blocks * block >=
             filling_threads_per_sm * device.sm_count;
}

StageKernel choose_sponges(const Stage& stage, size_t slices, DeviceModel& model,
                           std::optional<Path> path) {
  const StageKernel& by_thread = stage.kernels.front();
  const size_t sponges = by_thread.threads * std::min(slices, Plan::overlapping_slices);
  const StageKernel* by_warp = stage.find(Mapping::warp);
  if (by_warp != nullptr && (path ? path == Path::latency
                                  : sponges <= warp_sponges_per_sm * model.properties().sm_count)) {
    return *by_warp;
  }
  const StageKernel* sliced = stage.find(Mapping::sliced);
  if (sliced != nullptr &&
      (path ? path == Path::sliced : suits_slicing(sliced->kernel, sponges, model))) {
    return *sliced;
  }
  return by_thread;
}

StageKernel choose_kernel(const Stage& stage, size_t slices, DeviceModel& model,
                          std::optional<Path> path) {
  const StageKernel& usual = stage.kernels.front();
  if (usual.mapping == Mapping::thread) {
    return choose_sponges(stage, slices, model, path);
  }
  const StageKernel* fine = stage.find(Mapping::fine);
  if (fine == nullptr) {
    return usual;
  }
  const bool is_small = fine->most_threads <= model.properties().threads_to_fill;
  return is_small || !fits(model, usual.kernel, usual.kernel.traits.block_multiple) ? *fine : usual;
}

/// Enough blocks for one pass, but past a full device only as many as leave each its `passes`.
size_t usual_grid(const Stage& stage, const StageKernel& chosen, size_t block,
                  size_t resident_blocks, const DeviceProperties& device) {
  const size_t threads =
      std::max(chosen.threads, std::min(chosen.most_threads, device.threads_to_fill));
  const size_t for_one_pass = divide_up(threads, block);
  const size_t for_all_passes =
      stage.repeats ? 0 : divide_up(for_one_pass, chosen.kernel.traits.passes);
  return std::min({for_one_pass, std::max(resident_blocks, for_all_passes), max_grid});
}

Shape shape_in_blocks_of(size_t block, const Stage& stage, const StageKernel& chosen, size_t slices,
                         DeviceModel& device, const Overrides& overrides) {
  check_block(stage, chosen.kernel, block);
  // Warps that repeat their items stay to the end, so the slices that overlap share the device.
  const size_t sharers =
      stage.repeats ? std::clamp<size_t>(slices, 1, Plan::overlapping_slices) : 1;
  const size_t resident = divide_up(device.examine(chosen.kernel, block).resident_blocks, sharers);
  size_t grid = stage.holds_method && overrides.grid
                    ? *overrides.grid
                    : usual_grid(stage, chosen, block, resident, device.properties());
  if (stage.is_memory_bound && slices > 1 && !overrides.grid) {
    grid = std::min(grid, divide_up(3 * resident, 4));  // Another slice then fits on every SM.
  }
  if (grid > max_grid) {
    throw Unsupported("a grid has at most " + std::to_string(max_grid) + " blocks");
  }
  return {static_cast<unsigned>(grid), static_cast<unsigned>(block)};
}

/// A chained kernel holds its blocks' places while it waits, so the device must have many to spare.
bool suits_chaining(const Plan& plan, const Schedule& schedule, const DeviceProperties& device) {
  const auto is_small = [&](const StageSchedule& stage) {
    return stage.shape.grid > 0 && stage.mapping != Mapping::sliced &&
           size_t{stage.shape.grid} * stage.shape.block < device.threads_to_fill;
  };
  return device.can_chain && plan.stages().size() > 1 &&
         std::ranges::all_of(schedule.stages, is_small);
}

/// In one chain, a stage that waits does so for all before it. If that makes no path longer, the
/// chain is quicker than branches, whose forks and joins take about a permutation's time.
bool needs_no_branches(const Plan& plan, const Schedule& schedule) {
  const std::span<const PlannedStage> stages = plan.stages();
  std::vector<size_t> ends(stages.size());
  size_t chain_start = 0;
  size_t chain_end = 0;
  for (size_t i = 0; i < stages.size(); ++i) {
    if (schedule.stages[i].mapping == Mapping::thread) {
      return false;  // Its depth is for a warp.
    }
    for (const size_t earlier : stages[i].after) {
      ends[i] = std::max(ends[i], ends[earlier]);
    }
    ends[i] += stages[i].depth;
    chain_start = start_in_chain(plan, i) == Start::beside ? chain_start : chain_end;
    chain_end = std::max(chain_end, chain_start + stages[i].depth);
  }
  return chain_end <= std::ranges::max(ends);
}

}  // namespace

DeviceProperties gpu_properties(unsigned sm_count, bool can_chain) {
  return {sm_count, std::bit_floor(filling_threads_per_sm * sm_count), can_chain};
}

/// It poses as a very small GPU, so that test batches stride and are sliced. But it wants as many
/// threads as a large one, so that they take the tiles that they would take there.
DeviceProperties emulator_properties() { return {2, gpu_properties(128).threads_to_fill}; }

size_t choose_slices(const Spec& spec, size_t batch, bool has_copies,
                     const DeviceProperties& device, const Overrides& overrides) {
  if (overrides.slices) {
    return *overrides.slices;
  }
  if (has_copies) {
    return slices_with_copies(spec, batch);
  }
  // One kernel's last blocks then overlap the next one's first.
  const bool is_large = batch >= Plan::overlapping_slices * slice_items_per_sm * device.sm_count;
  return is_large && spec.role == Role::protocol && !overrides.grid ? Plan::overlapping_slices : 1;
}

unsigned choose_grid(const Stage& stage, const StageKernel& kernel, unsigned block, size_t slices,
                     DeviceModel& device) {
  return shape_in_blocks_of(block, stage, kernel, slices, device, {}).grid;
}

/// The longest chain of stages is the trunk, with the highest priority; of two as long, the one
/// that is listed later. Any other stage continues the side branch that it waits for, or else takes
/// the next.
void choose_branches(const Plan& plan, Schedule& schedule) {
  const std::span<const PlannedStage> stages = plan.stages();
  const size_t none = stages.size();
  std::vector<size_t> length(stages.size() + 1);
  std::vector<size_t> previous(stages.size(), none);
  size_t end = none;
  for (size_t i = 0; i < stages.size(); ++i) {
    for (const size_t earlier : stages[i].after) {
      previous[i] = length[earlier] >= length[previous[i]] ? earlier : previous[i];
    }
    length[i] = length[previous[i]] + 1;
    end = length[i] >= length[end] ? i : end;
  }
  std::vector<bool> is_trunk(stages.size());
  for (size_t i = end; i != none; i = previous[i]) {
    is_trunk[i] = true;
  }

  unsigned opened = 0;
  for (size_t i = 0; i < stages.size(); ++i) {
    if (is_trunk[i]) {
      continue;
    }
    const bool continues = previous[i] != none && !is_trunk[previous[i]];
    schedule.stages[i].branch = continues ? schedule.stages[previous[i]].branch
                                          : 1 + opened++ % (Schedule::max_branches - 1);
  }
}

Schedule choose_schedule(const Plan& plan, DeviceModel& device, const Overrides& overrides) {
  const size_t slices = plan.slice_count();
  Schedule schedule{.slices = slices};
  size_t waves = 0;
  for (const Stage& stage : plan.stages()) {
    const StageKernel chosen = choose_kernel(stage, slices, device, overrides.path);
    Shape shape;
    if (chosen.kernel.host_call == nullptr) {
      const size_t block = stage.holds_method && overrides.block
                               ? *overrides.block
                               : usual_block(device, chosen.kernel);
      shape = shape_in_blocks_of(block, stage, chosen, slices, device, overrides);
      const size_t resident = device.examine(chosen.kernel, shape.block).resident_blocks;
      waves = std::max(waves, shape.grid / resident);
    }
    schedule.stages.push_back({schedule_name(stage), chosen.mapping, shape});
  }
  if (slices == 1 && waves <= most_waves_with_branches) {
    schedule.is_chained = suits_chaining(plan, schedule, device.properties());
    if (!schedule.is_chained || !needs_no_branches(plan, schedule)) {
      choose_branches(plan, schedule);
    }
  } else if (slices > 1) {
    // A slice of low priority would starve if slices took turns in the streams.
    schedule.is_staggered = slices <= Plan::overlapping_slices &&
                            std::ranges::any_of(plan.stages(), &Stage::is_memory_bound);
  }
  return schedule;
}

std::optional<Path> path_of(const Schedule& schedule) {
  const auto has = [&](Mapping mapping) {
    return std::ranges::count(schedule.stages, mapping, &StageSchedule::mapping) > 0;
  };
  if (has(Mapping::warp)) {
    return Path::latency;
  }
  if (has(Mapping::sliced)) {
    return Path::sliced;
  }
  return has(Mapping::thread) ? std::optional(Path::throughput) : std::nullopt;
}

}  // namespace pqbench
