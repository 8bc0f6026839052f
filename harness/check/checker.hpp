// The checker: it owns one batch's memory, poisons it before a run, and inspects it after. It
// knows nothing of timing.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "harness/check/dataset.hpp"
#include "harness/check/device.hpp"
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

  /// The plan on this checker's memory.
  [[nodiscard]] Job job(const Schedule& schedule) const {
    return {plan_, schedule, bindings_, workspace_};
  }

  /// Poisons all that the plan writes, runs it, and gives what `find_fault` finds, or else a range
  /// assertion that failed.
  std::optional<std::string> run(const Schedule& schedule);

  /// For a caller that runs the job itself: what `run` does before it, and after.
  void poison();
  /// The first wrong byte in the outputs, the inputs or the guards.
  [[nodiscard]] std::optional<std::string> find_fault() const;

  /// After a run: for each item, its first wrong output byte, if it has one.
  [[nodiscard]] std::vector<std::optional<std::string>> wrong_items() const;

  /// Inputs, outputs and scratch on the device, without what the checking needs.
  [[nodiscard]] size_t device_bytes() const { return device_bytes_; }

 private:
  /// Memory that must hold its pattern after every run.
  struct Watched {
    enum class Role : uint8_t { output, input, before_start, past_end };

    Role role;
    std::string name;
    size_t item_bytes;
    Region region;

    [[nodiscard]] std::string describe(size_t offset) const;
  };

  std::byte* allocate(size_t bytes, Place place);
  const std::byte* upload(ByteView bytes);
  std::byte* allocate_guarded(const std::string& name, size_t bytes, Place place);
  void guard(const std::string& name, std::byte* start, size_t bytes);
  Binding add_buffer(const Buffer& buffer, Watched::Role role, ByteView items, bool from_host);
  void add_workspace();

  Device& device_;
  size_t pool_;
  size_t batch_;
  Plan plan_;
  std::deque<Memory> memory_;
  const std::byte* noise_ = nullptr;  ///< The pattern of guards, and of poisoned scratch.
  std::vector<Watched> watched_;
  std::vector<Region> inverted_before_run_;
  std::vector<Region> scratch_;
  std::vector<Binding> bindings_;
  std::byte* workspace_ = nullptr;
  size_t device_bytes_ = 0;
  unsigned runs_ = 0;
};

}  // namespace pqbench
