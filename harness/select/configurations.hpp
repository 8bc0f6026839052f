// From a request to the list of configurations to run.
#pragma once

#include <functional>
#include <vector>

#include "harness/select/request.hpp"

namespace pqbench {

struct Configuration {
  const Implementation* implementation;
  size_t batch;
  Amount grid;
  Amount block;
  Launch parameters{};  ///< Those of a plug-in's that were given.
  /// A schedule's text, or a plug-in's launch, to take in place of the rules' choice.
  std::optional<std::string> tuned{};

  /// Whether a flag or a config file has decided any of its schedule.
  [[nodiscard]] bool has_overrides(const Settings& settings) const;

  /// What is decided of a plug-in's launch.
  [[nodiscard]] Launch launch(unsigned sm_count) const;

  /// What the user has decided of its schedule, on a device with so many SMs.
  [[nodiscard]] Overrides overrides(const Settings& settings, unsigned sm_count) const;

  /// Whether its batch is the default that follows from this machine's number of cores.
  [[nodiscard]] bool is_sized_by_cores() const;

  auto operator<=>(const Configuration&) const = default;
};

/// What an omitted axis means: a sweep takes the defaults, `list` and `verify` take everything.
enum class Omitted : uint8_t { defaults, everything };

std::vector<const Implementation*> select(const Selection& selection, Backend backend,
                                          Omitted omitted);

using Selector = std::function<std::vector<const Implementation*>(const Selection&, Omitted)>;

/// What `expand` selects: this back end's implementations, and plug-ins that run on the host.
Selector run_selector(Backend backend);

/// Whether a sweep that omits `op` takes it.
bool is_default_op(const Spec& spec);

/// Without repeats. Throws UsageError if there are none, or too many. Given a GPU's memory, a batch
/// of `auto` is halved until it fits.
std::vector<Configuration> expand(const Request& request, Backend backend, Omitted omitted,
                                  std::optional<size_t> gpu_bytes = std::nullopt);

/// The device memory that a batch takes in one slice, which is the most that it can.
size_t batch_bytes(const Implementation& implementation, size_t batch);

}  // namespace pqbench
