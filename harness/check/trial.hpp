// One implementation and one batch on a device, where no run goes unchecked.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "harness/check/dataset.hpp"
#include "harness/check/device.hpp"
#include "runtime/planner.hpp"

namespace pqbench {

class Trial {
 public:
  /// The batch repeats the first `pool` items of `data`. It is cut into at most so many slices.
  /// Throws Unsupported if it does not fit.
  Trial(Device& device, const Implementation& implementation, const Dataset& data, size_t pool,
        size_t batch, size_t slices = 1);

  struct Outcome {
    std::vector<double> times_ns;
    std::optional<std::string> fault;  ///< Where the first wrong byte is.
  };

  /// Poisons all that the job writes, runs it, then checks its outputs, inputs and guards. The
  /// launches must have been given their shapes.
  Outcome run(Clock clock, bool flush_cache);

  /// For a caller that runs the job itself: what `run` does before it, and after.
  void poison();
  [[nodiscard]] std::optional<std::string> find_fault() const;

  /// After a run: for each item, its first wrong output byte, if it has one.
  [[nodiscard]] std::vector<std::optional<std::string>> wrong_items() const;

  [[nodiscard]] Job& job() { return job_; }

  /// The first slice's, which no other is longer than.
  [[nodiscard]] std::vector<Launch>& launches() { return job_.slices.front().launches; }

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

  /// A buffer of the whole batch, and its pinned twin under `scope=host`.
  struct Placed {
    const Buffer& buffer;
    bool is_output;
    Items on_device;
    std::byte* on_host;
  };

  std::byte* allocate(size_t bytes, Place place);
  const std::byte* upload(ByteView bytes);
  std::byte* allocate_guarded(const std::string& name, size_t bytes, Place place);
  Placed add_buffer(const Buffer& buffer, Watched::Role role, ByteView items, bool from_host);
  void add_slice(const Implementation& implementation, const std::vector<Placed>& buffers,
                 size_t first, size_t count);

  Device& device_;
  size_t pool_;
  size_t batch_;
  std::deque<Memory> memory_;
  const std::byte* noise_ = nullptr;  ///< The pattern of guards, and of poisoned scratch.
  std::vector<Watched> watched_;
  std::vector<Region> inverted_before_run_;
  std::vector<Region> scratch_;
  Job job_;
  size_t device_bytes_ = 0;
  unsigned runs_ = 0;
};

}  // namespace pqbench
