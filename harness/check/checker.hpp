// The checker: it owns one batch's memory, poisons it before a run, and inspects it after. It
// knows nothing of timing.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/check/dataset.hpp"
#include "harness/check/device.hpp"
#include "harness/check/wrong_bytes.hpp"
#include "harness/select/implementations.hpp"
#include "runtime/job.hpp"

namespace pqbench {

class Checker {
 public:
  /// The batch repeats the first `pool` items of `data`. It is cut into at most so many slices.
  /// Throws Unsupported if it does not fit.
  Checker(Device& device, const Implementation& implementation, const Dataset& data, size_t pool,
          size_t batch, size_t slices = 1);

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] size_t pool() const { return pool_; }

  /// The plan on this checker's memory.
  [[nodiscard]] Job job(const Schedule& schedule) const {
    return {plan_, schedule, bindings_, workspace_};
  }

  /// Poisons all that the plan writes, runs it, and gives what `find_fault` finds, or else a range
  /// assertion that failed.
  std::optional<std::string> run(const Schedule& schedule);

  // For a caller that runs the job itself. The first three only queue their work in the stream.

  /// Fills the outputs and the scratch memory with bytes that say nothing of the answer. Each odd
  /// call's are the complement of the call's before, so no skipped byte can pass both runs.
  void poison();
  void restore_inputs();
  /// The device's `first_mismatch` then says whether all was right at that point of the stream.
  void start_check();

  /// Once the device is idle: the first wrong byte in the outputs, the inputs or the guards.
  [[nodiscard]] std::optional<std::string> find_fault();

  /// Whether every output is right already, whatever the stream still waits for.
  [[nodiscard]] bool are_outputs_ready() const;

  /// After a run: for each item, its first wrong output byte, if it has one.
  [[nodiscard]] std::vector<std::optional<std::string>> wrong_items() const;

  /// It is given the first wrong item, and must outlast the checker.
  void dump_to(Dump& dump) { dump_ = &dump; }

  /// Inputs, outputs and scratch on the device, without what the checking needs.
  [[nodiscard]] size_t device_bytes() const { return device_bytes_; }

 private:
  /// Memory that must hold its pattern after every run.
  struct Watched {
    enum class Role : uint8_t { output, input, before_start, past_end };

    Role role;
    std::string name;
    size_t item_bytes;  ///< 0 for a variable input.
    Region region;
    std::vector<Extent> pool_extents{};  ///< Of a variable input's items, in its pattern.

    /// The item that a byte of the region belongs to, and which of that item's bytes it is.
    [[nodiscard]] std::pair<size_t, size_t> locate(size_t offset) const;
  };

  using ItemVisitor = std::function<void(size_t index, ByteView expected, ByteView actual)>;

  /// Reads a buffer's items from `first` to before `last` to the host, in bounded memory.
  void read_items(const Watched& buffer, size_t first, size_t last, const ItemVisitor& visit) const;
  [[nodiscard]] std::string describe(const Watched& watched, size_t offset) const;
  [[nodiscard]] std::string describe_output(const Watched& output, size_t item) const;
  [[nodiscard]] WrongItem read_wrong_item(size_t index) const;
  [[nodiscard]] std::byte poison_mask() const;

  std::byte* allocate(size_t bytes, Place place);
  const std::byte* upload(ByteView bytes);
  std::byte* allocate_guarded(const std::string& name, size_t bytes, Place place);
  void guard(const std::string& name, std::byte* start, size_t bytes);
  Binding add_buffer(const Buffer& buffer, Watched::Role role, ByteView items, bool from_host);
  void add_variable_input(const Dataset& data, size_t input, bool from_host);
  /// Gives `buffer` memory of this size, which repeats the pattern.
  Binding place(Watched buffer, size_t bytes, ByteView pattern, bool from_host);
  void add_workspace();

  Device& device_;
  size_t pool_;
  size_t batch_;
  Plan plan_;
  std::deque<Memory> memory_;
  const std::byte* noise_ = nullptr;  ///< The pattern of guards, and of poison.
  std::vector<Watched> watched_;
  std::vector<Region> poisoned_;
  std::vector<Binding> bindings_;
  std::byte* workspace_ = nullptr;
  size_t device_bytes_ = 0;
  unsigned runs_ = 0;
  Dump* dump_ = nullptr;
};

}  // namespace pqbench
