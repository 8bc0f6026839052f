// One implementation and one batch on a device, where no run goes unchecked.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "harness/dataset.hpp"
#include "kernels/hw/device.hpp"
#include "schemes/implementation.hpp"

namespace pqbench {

class Trial {
 public:
  /// The batch repeats the first `pool` items of `data`. Throws Unsupported if it does not fit.
  Trial(Device& device, const Implementation& implementation, const Dataset& data, size_t pool,
        size_t batch);

  struct Outcome {
    std::vector<double> times_ns;
    std::optional<std::string> fault;  ///< Where the first wrong byte is.
  };

  /// Poisons all that the job writes, runs it, then checks its outputs, inputs and guards. The
  /// launches must have been given their shapes.
  Outcome run(Clock clock, bool flush_cache);

  /// After a run: for each item, its first wrong output byte, if it has one.
  [[nodiscard]] std::vector<std::optional<std::string>> wrong_items() const;

  [[nodiscard]] Job& job() { return job_; }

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
  Items add_buffer(const Buffer& buffer, Watched::Role role, ByteView items, bool from_host);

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
