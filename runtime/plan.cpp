#include "runtime/plan.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "base/sizes.hpp"

namespace pqbench {
namespace {

void require(bool holds, const Spec& spec, const std::string& fault) {
  if (!holds) {
    throw std::logic_error("the planner of " + spec.scheme + " " + spec.op + " " + fault);
  }
}

bool are_alike(const Stage& a, const Stage& b) {
  return a.name == b.name && a.arguments.size() == b.arguments.size() &&
         std::ranges::equal(a.kernels, b.kernels, {}, &StageKernel::mapping, &StageKernel::mapping);
}

uint64_t word_at(const Stage& stage, size_t at) {
  uint64_t word = 0;
  std::memcpy(&word, &stage.arguments[at], sizeof word);
  return word;
}

/// Finds the stage's pointers, given its twin on shifted placeholders, and so what it touches.
PlannedStage trace(const Stage& stage, const Stage& shifted, size_t regions) {
  PlannedStage planned{stage};
  std::set<size_t> touched;
  for (size_t at = 0; at + sizeof(uint64_t) <= stage.arguments.size(); at += sizeof(uint64_t)) {
    const uint64_t word = word_at(stage, at);
    const std::optional<Location> target = placeholder::locate(word, regions);
    if (target && word_at(shifted, at) == word + 1) {
      planned.pointers.push_back({at, *target});
      touched.insert(target->region);
    }
  }
  std::set<size_t> written = stage.writes ? std::set<size_t>() : touched;
  for (const Items& buffer : stage.writes.value_or(Writes{}).buffers) {
    if (const auto target = placeholder::locate(reinterpret_cast<uint64_t>(buffer.base), regions)) {
      written.insert(target->region);
      touched.insert(target->region);
    }
  }
  planned.touched.assign(touched.begin(), touched.end());
  planned.written.assign(written.begin(), written.end());
  return planned;
}

bool conflict(const PlannedStage& a, const PlannedStage& b) {
  const auto meet = [](const std::vector<size_t>& written, const std::vector<size_t>& touched) {
    return std::ranges::find_first_of(written, touched) != written.end();
  };
  return !a.writes || !b.writes || meet(a.written, b.touched) || meet(b.written, a.touched);
}

/// Two stages that conflict keep their order in the list.
void add_dependencies(std::vector<PlannedStage>& stages) {
  std::vector<std::set<size_t>> ancestors(stages.size());
  for (size_t later = 0; later < stages.size(); ++later) {
    for (size_t earlier = later; earlier-- > 0;) {
      if (!ancestors[later].contains(earlier) && conflict(stages[earlier], stages[later])) {
        stages[later].after.insert(stages[later].after.begin(), earlier);
        ancestors[later].insert(earlier);
        ancestors[later].insert(ancestors[earlier].begin(), ancestors[earlier].end());
      }
    }
  }
}

std::vector<PlannedStage> plan_slice(const Spec& spec, const Planner& planner, size_t count,
                                     std::vector<size_t>& scratch_bytes) {
  std::vector<size_t> scratch_again;
  const std::vector<Stage> stages = planner(Batch(spec, count, 0, scratch_bytes));
  const std::vector<Stage> shifted = planner(Batch(spec, count, 1, scratch_again));
  require(std::ranges::equal(stages, shifted, are_alike) && scratch_bytes == scratch_again, spec,
          "depends on its buffers' addresses");

  std::vector<PlannedStage> planned;
  for (size_t i = 0; i < stages.size(); ++i) {
    const Stage& stage = stages[i];
    require(!stage.kernels.empty(), spec, "gives no kernel for " + stage.name);
    require(stage.arguments.size() <= sizeof(Plan::Arguments), spec,
            "gives over 4,096 bytes of arguments to " + stage.name);
    planned.push_back(trace(stage, shifted[i], spec.buffer_count() + scratch_bytes.size()));
    const std::vector<size_t>& written = planned.back().written;
    require(!stage.writes || written.empty() || written.front() >= spec.inputs.size(), spec,
            "has " + stage.name + " write to an input");
  }
  add_dependencies(planned);
  return planned;
}

}  // namespace

bool PlannedStage::may_write(size_t region, const Spec& spec) const {
  return region >= spec.inputs.size() && std::ranges::binary_search(written, region);
}

Plan::Plan(const Spec& spec, const Planner& planner, size_t batch, PlanOptions options)
    : spec_(&spec),
      batch_(batch),
      // Whole warps' worth of items keep every slice as aligned as its kernels expect.
      slice_length_(round_up(
          std::max<size_t>(1, divide_up(batch, std::max<size_t>(1, options.slices))), warp_size)),
      slice_count_(divide_up(batch, slice_length_)) {
  if (batch == 0) {
    return;
  }
  std::vector<size_t> sizes;
  stages_ = plan_slice(spec, planner, std::min(batch, slice_length_), sizes);
  std::vector<size_t> last_sizes = sizes;
  if (slice_count_ > 1 && batch % slice_length_ != 0) {
    last_sizes.clear();
    last_stages_ = plan_slice(spec, planner, batch % slice_length_, last_sizes);
    require(std::ranges::equal(stages_, last_stages_, are_alike) &&
                std::ranges::equal(last_sizes, sizes, std::less_equal()),
            spec, "gives a shorter slice other stages, or more scratch memory");
  }

  scratch_in_slice_ = sizes.size();
  for (size_t index = 0; index < std::min(slice_count_, overlapping_slices); ++index) {
    for (const size_t bytes : index + 1 == slice_count_ ? last_sizes : sizes) {
      const size_t offset = round_up(workspace_bytes_ + options.guard_bytes, workspace_alignment);
      scratch_.push_back({offset, bytes});
      workspace_bytes_ = offset + bytes + options.guard_bytes;
    }
  }
}

Slice Plan::slice(size_t index) const {
  const size_t first = index * slice_length_;
  const bool is_short = index + 1 == slice_count_ && !last_stages_.empty();
  return {index, first, std::min(slice_length_, batch_ - first), is_short ? last_stages_ : stages_};
}

const Plan::Scratch& Plan::scratch_of(size_t slice, size_t region) const {
  return scratch_[slice % overlapping_slices * scratch_in_slice_ + region - spec_->buffer_count()];
}

std::string Plan::region_name(size_t region) const {
  const size_t buffers = spec_->buffer_count();
  return region < buffers ? spec_->buffer(region).name
                          : "scratch buffer " + std::to_string(region - buffers + 1);
}

std::span<std::byte> Plan::memory_of(const Slice& slice, size_t region,
                                     std::span<const Binding> buffers, std::byte* workspace) const {
  if (region >= buffers.size()) {
    const Scratch& piece = scratch_of(slice.index, region);
    return {workspace + piece.offset, piece.bytes};
  }
  const Buffer& buffer = spec_->buffer(region);
  return {buffers[region].device + slice.first * buffer.stride(),
          buffer.is_variable ? buffers[region].variable_bytes
                             : buffer.items(slice.count) * buffer.bytes};
}

void Plan::bind(const Slice& slice, const PlannedStage& stage, std::span<const Binding> buffers,
                std::byte* workspace, Arguments& arguments) const {
  std::ranges::copy(stage.arguments, arguments.bytes.begin());
  for (const auto& [at, target] : stage.pointers) {
    const std::byte* start = memory_of(slice, target.region, buffers, workspace).data();
    const uint64_t address = reinterpret_cast<uint64_t>(start) + target.offset;
    std::memcpy(&arguments.bytes[at], &address, sizeof address);
  }
}

}  // namespace pqbench
