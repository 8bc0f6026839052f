// All that a sweep can select: the catalogue's kernels, each workload's reference, and plug-ins.
#pragma once

#include "harness/select/launch.hpp"
#include "runtime/planner.hpp"
#include "runtime/variant.hpp"
#include "schemes/common/reference/workloads.hpp"

namespace pqbench {

/// Whose code an implementation is, and where a plug-in's differs from ours.
struct Origin {
  std::string name = "pqbench";
  std::string library{};         ///< The plug-in's path.
  bool owns_threads = false;     ///< It runs on the host, on threads that we cannot count.
  bool skips_key_check = false;  ///< Its workload has lost the status byte, and the bad keys.

  [[nodiscard]] bool is_plugin() const { return !library.empty(); }
};

struct Implementation {
  const Workload* workload = nullptr;
  Backend backend = Backend::cuda;
  Variant variant;
  Planner planner;
  bool from_host = false;  ///< `scope=host`: the copies both ways are timed too.
  Origin origin{};
  LaunchOptions launch_options{};
  /// Of a plug-in: a planner for these values. What it sets up is torn down with its last copy.
  std::function<Planner(const Launch&)> planner_for{};
  /// The length of every message. Empty if it takes none, or if its messages are of all kinds.
  std::optional<size_t> message_bytes{};

  [[nodiscard]] const Spec& spec() const { return workload->spec; }
  [[nodiscard]] const Oracle& oracle() const { return workload->oracle; }

  [[nodiscard]] bool takes_messages() const;

  /// An item's own inputs, and those with its outputs. Messages of all kinds count as empty.
  [[nodiscard]] size_t input_bytes() const {
    return item_bytes(spec().inputs) + message_bytes.value_or(0);
  }
  [[nodiscard]] size_t bytes_moved() const { return input_bytes() + item_bytes(spec().outputs); }

  [[nodiscard]] bool is_reference() const { return backend == Backend::cpu && !origin.is_plugin(); }

  /// Whether its stages are kernels that we launch, and not calls to a reference or a plug-in.
  [[nodiscard]] bool has_schedule() const { return backend != Backend::cpu && !origin.is_plugin(); }

  /// Whether the `grid` and `block` axes apply.
  [[nodiscard]] bool takes_shape() const { return has_schedule() || launch_options.shapes; }
};

/// In the order of their workloads, and within that of their methods' names.
const std::vector<Implementation>& all_implementations();

/// The implementation on messages of this length, or of all lengths, forms and contexts.
/// The same arguments give the same object. One that takes no messages is given back as it is.
const Implementation* with_messages(const Implementation* original, std::optional<size_t> bytes);

/// Adds it, and its `scope=host` twin if it has one, after the others of its scheme and op. That
/// moves them, so it must come before any is selected.
void add_plugin_implementation(const Implementation& implementation);

}  // namespace pqbench
