// The stages of one batch, as a dependency graph. A plan knows no address and no stream.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/spec.hpp"
#include "runtime/placeholder.hpp"
#include "runtime/planner.hpp"

namespace pqbench {

/// Where one of a spec's buffers is, for one call.
struct Binding {
  std::byte* device = nullptr;
  /// If set, the call copies an input from here, or an output to here. Give it for all buffers or
  /// for none. It must be pinned, or the copy would wait.
  std::byte* host = nullptr;
  size_t variable_bytes = 0;  ///< How much to copy of a buffer whose items differ in length.
};

struct PlannedStage : Stage {
  /// A word of the arguments that takes an address.
  struct Pointer {
    size_t at;
    Location target;
  };

  std::vector<Pointer> pointers{};
  /// Regions, ascending. A stage that declares nothing is taken to write all that it touches.
  std::vector<size_t> touched{};
  std::vector<size_t> written{};
  std::vector<size_t> after{};  ///< The stages that it waits for, less those that they wait for.

  /// No stage may write an input, even one that declares nothing.
  [[nodiscard]] bool may_write(size_t region, const Spec& spec) const;
};

/// Some consecutive items of a batch, which go through all the stages together.
struct Slice {
  size_t index;
  size_t first;
  size_t count;
  std::span<const PlannedStage> stages;
};

struct PlanOptions {
  size_t slices = 1;       ///< At most: a slice holds a multiple of 32 items.
  size_t guard_bytes = 0;  ///< Left unused on each side of each piece of scratch memory.
};

class Plan {
 public:
  /// So many slices may run at once. Slice i takes over the scratch memory of slice i - 4.
  static constexpr size_t overlapping_slices = 4;
  static constexpr size_t workspace_alignment = 256;

  /// A stage's arguments with their addresses filled in. CUDA takes no more than this.
  struct alignas(16) Arguments {
    std::array<std::byte, 4096> bytes;
  };

  /// A piece of the workspace.
  struct Scratch {
    size_t offset;
    size_t bytes;
  };

  /// The spec must outlast the plan. A batch of 0 has no slices.
  Plan(const Spec& spec, const Planner& planner, size_t batch, PlanOptions options = {});

  [[nodiscard]] const Spec& spec() const { return *spec_; }
  [[nodiscard]] size_t batch() const { return batch_; }
  [[nodiscard]] size_t slice_count() const { return slice_count_; }
  [[nodiscard]] Slice slice(size_t index) const;

  /// The first slice's, which no other is longer than. All have the same graph.
  [[nodiscard]] std::span<const PlannedStage> stages() const { return stages_; }

  [[nodiscard]] size_t workspace_bytes() const { return workspace_bytes_; }
  [[nodiscard]] std::span<const Scratch> scratch() const { return scratch_; }

  /// For a region that is not one of the spec's buffers.
  [[nodiscard]] const Scratch& scratch_of(size_t slice, size_t region) const;

  /// A buffer's name, or "scratch buffer 2" for the second that the planner asked for.
  [[nodiscard]] std::string region_name(size_t region) const;

  /// The slice's part of a region. `buffers` are in the spec's order.
  [[nodiscard]] std::span<std::byte> memory_of(const Slice& slice, size_t region,
                                               std::span<const Binding> buffers,
                                               std::byte* workspace) const;

  /// Writes the arguments of one of the slice's stages.
  void bind(const Slice& slice, const PlannedStage& stage, std::span<const Binding> buffers,
            std::byte* workspace, Arguments& arguments) const;

 private:
  const Spec* spec_;
  size_t batch_;
  size_t slice_length_;
  size_t slice_count_;
  std::vector<PlannedStage> stages_;
  std::vector<PlannedStage> last_stages_;  ///< Empty unless the last slice is shorter.
  size_t scratch_in_slice_ = 0;
  std::vector<Scratch> scratch_;  ///< Of each overlapping slice in turn.
  size_t workspace_bytes_ = 0;
};

}  // namespace pqbench
