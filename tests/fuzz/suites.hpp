#pragma once

#include "kat/fit/agreement.hpp"
#include "kat/fit/candidates.hpp"
#include "kat/fit/unused.hpp"
#include "tests/fuzz/target.hpp"

namespace pqbench::fuzz {

/// Takes a suite as far as `verify` does before an implementation runs.
inline void prepare(const Suite& suite) {
  require(!suite.cases.empty(), "a suite has cases");
  require_known_scheme(suite);
  const std::string scheme = candidates(suite).front();
  // The others' references are too slow under the sanitizers.
  if (!scheme.starts_with("ml-kem") && !scheme.starts_with("kyber") &&
      !scheme.starts_with("ml-dsa")) {
    return;
  }
  for (const Case& entry : suite.cases) {
    const Trial trial = make_trial(entry, usual_reading(suite, scheme));
    if (trial.judge != Trial::Judge::implementations) {
      continue;
    }
    for (const std::string& op : trial.ops) {
      const Workload& workload = find_workload(scheme, op);
      const Record record = trial.inputs_for(workload);
      for (size_t i = 0; i < workload.spec.buffer_count(); ++i) {
        const Buffer& buffer = workload.spec.buffer(i);
        require(buffer.is_variable || !record.contains(buffer.name) ||
                    record.at(buffer.name).size() == buffer.bytes,
                "no value of a wrong length reaches a kernel");
      }
    }
    const size_t unused = unused_fields(entry, trial, scheme, trial.ops).size();
    require(trial.ops.empty() || unused < entry.fields.size(), "a test uses some field");
  }
}

}  // namespace pqbench::fuzz
