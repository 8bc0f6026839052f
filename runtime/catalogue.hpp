// Every workload and implementation in the program. A source file joins by defining a Registration.
#pragma once

#include <deque>
#include <string_view>
#include <vector>

#include "runtime/planner.hpp"

namespace pqbench {

class Registry {
 public:
  static const Registry& instance() { return the_one(); }

  /// Adds a plug-in's implementation, after the others of its scheme and op. That moves them, so it
  /// must come before any is selected.
  static void add_from_plugin(const Implementation& implementation);

  /// Also adds its reference, as the `cpu` back end's implementation.
  void add(Workload workload);

  /// Adds an implementation of each workload with this scheme and op: for distinct and for shared
  /// keys, and with the variant's precision where the workload fixes one.
  void add(Backend backend, std::string_view scheme, std::string_view op, const Variant& variant,
           const Planner& plan);

  [[nodiscard]] const std::deque<Workload>& workloads() const { return workloads_; }

  /// In the order of their workloads, and within that of their methods' names.
  [[nodiscard]] const std::vector<Implementation>& implementations() const {
    return implementations_;
  }

  [[nodiscard]] std::vector<std::string> kem_schemes() const;

  /// The first workload with this scheme and op, which is the one with distinct keys.
  [[nodiscard]] const Workload& workload(std::string_view scheme, std::string_view op) const;

 private:
  static Registry& the_one();

  std::deque<Workload> workloads_;
  std::vector<Implementation> implementations_;
};

/// Defined at namespace scope, it has its function called when the registry is first used.
struct Registration {
  enum class Of : uint8_t { workloads, implementations };

  /// Workloads are listed and swept in the order of their `position`.
  Registration(Of what, void (*function)(Registry&), int position = 0) noexcept;
};

}  // namespace pqbench
