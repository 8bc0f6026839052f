// Every spec with its oracle. A family's source file joins by defining an OracleRegistration.
#pragma once

#include <string_view>

#include "base/spec.hpp"
#include "schemes/common/reference/oracle.hpp"
#include "schemes/fields.hpp"

namespace pqbench {

struct Workload {
  Spec spec;
  Oracle oracle;
};

/// In the order of `all_specs()`.
const std::vector<Workload>& all_workloads();

/// The first with this scheme and op, which is the one with distinct keys.
const Workload& find_workload(std::string_view scheme, std::string_view op);

std::vector<std::string> kem_schemes();
std::vector<std::string> signature_schemes();

/// The expected outputs for a record that holds the workload's inputs at their right sizes.
Record expected_outputs(const Workload& workload, const Record& inputs);

/// What a registration adds its oracles to.
class Oracles {
 public:
  explicit Oracles(std::vector<Workload>& workloads) : workloads_(workloads) {}

  /// Calls `make` for each spec with this scheme and op.
  void add(std::string_view scheme, std::string_view op,
           const std::function<Oracle(const Spec&)>& make);

 private:
  std::vector<Workload>& workloads_;
};

/// Defined at namespace scope, it has its function called when the workloads are first used.
struct OracleRegistration {
  explicit OracleRegistration(void (*add)(Oracles&)) noexcept;
};

}  // namespace pqbench
