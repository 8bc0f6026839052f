#include "kat/fit/trial.hpp"

#include <algorithm>

#include "kat/drbg.hpp"
#include "kat/fit/trial_builder.hpp"

namespace pqbench {

bool Trial::can_test(const Workload& workload) const {
  // A plug-in that does not check keys has no status, and so nothing to say of a refusal.
  return ops.contains(workload.spec.op) &&
         (judge == Judge::host ||
          std::ranges::any_of(workload.spec.outputs,
                              [&](const Buffer& out) { return record.contains(out.name); }));
}

Record Trial::inputs_for(const Workload& workload) const {
  Record inputs = record;
  for (const Buffer& buffer : workload.spec.inputs) {
    if (!buffer.is_extents) {
      inputs.try_emplace(buffer.name, buffer.bytes);
    }
  }
  return inputs;
}

bool Trial::draws_coins(const Case& entry) const {
  return entry.has(file_field::seed) && !entry.expects_refusal() &&
         entry.fields.at(file_field::seed).size() == Drbg::seed_bytes &&
         std::ranges::any_of(origins,
                             [](const auto& origin) { return origin.second == file_field::seed; });
}

Trial make_trial(const Case& entry, const Reading& reading) {
  return sizes_of(reading.scheme).family == Family::kem ? make_kem_trial(entry, reading)
                                                        : make_signature_trial(entry, reading);
}

}  // namespace pqbench
