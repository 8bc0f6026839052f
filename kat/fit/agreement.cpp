#include "kat/fit/agreement.hpp"

#include <algorithm>

#include "kat/drbg.hpp"
#include "kat/sizes.hpp"

namespace pqbench {
namespace {

constexpr size_t cases_of_a_kind = 8;

void add_op(Agreement& agreement, const Trial& trial, const Workload& workload) {
  bool agrees = true;
  for (const auto& [name, value] : expected_outputs(workload, trial.inputs_for(workload))) {
    // Any scheme's encaps accepts a good key, which would favour those that say so.
    const bool is_implied = name == field::pk_status && workload.spec.role == Role::protocol;
    if (trial.record.contains(name) && !trial.derived.contains(name) && !is_implied) {
      const bool is_same = trial.record.at(name) == value;
      ++agreement.values.tried;
      agreement.values.agreed += is_same ? 1 : 0;
      agrees &= is_same;
    }
  }
  Agreement::Count& count = agreement.ops[workload.spec.op];
  ++count.tried;
  count.agreed += agrees ? 1 : 0;
}

bool has_nists_seed(const Case* entry) {
  return entry->has(file_field::seed) &&
         entry->fields.at(file_field::seed).size() == Drbg::seed_bytes;
}

Agreement::Count total(const Agreement& agreement) {
  Agreement::Count sum = agreement.values;
  for (const auto& [name, count] : agreement.coins) {
    sum = {sum.tried + count.tried, sum.agreed + count.agreed};
  }
  return sum;
}

}  // namespace

Sample sample_of(const Suite& suite) {
  std::map<std::string, size_t> met;
  Sample sample;
  for (const Case& entry : suite.cases) {
    std::string kind(entry.function != nullptr ? entry.function->name : "");
    kind += entry.expects_refusal() ? " refused" : "";
    for (const auto& [name, value] : entry.fields) {
      kind += " " + name;
    }
    if (++met[kind] <= cases_of_a_kind) {
      sample.push_back(&entry);
    }
  }
  return sample;
}

Agreement measure_agreement(const Sample& sample, const Reading& reading) {
  Agreement agreement;
  for (const Case* entry : sample) {
    const Trial trial = make_trial(*entry, reading);
    const Agreement::Count before = total(agreement);
    for (const auto& [name, agrees] : trial.seed_agrees) {
      ++agreement.coins[name].tried;
      agreement.coins[name].agreed += agrees ? 1 : 0;
    }
    if (trial.judge != Trial::Judge::implementations) {
      agreement.values.tried += trial.judge == Trial::Judge::host && !trial.remark.empty() ? 1 : 0;
    } else if (trial.ops.contains("check-keys") &&
               (entry->expects_refusal() || trial.ops.size() == 1)) {
      add_op(agreement, trial, find_workload(reading.scheme, "check-keys"));
    } else {
      for (const std::string op : sizes_of(reading.scheme).ops) {
        if (trial.ops.contains(op)) {
          add_op(agreement, trial,
                 find_workload(op == "keygen" ? reading.key_scheme : reading.scheme, op));
        }
      }
    }
    if (has_nists_seed(entry) && entry->function == nullptr &&
        (entry->has(field::ct) || entry->has_signature())) {
      const Agreement::Count after = total(agreement);
      ++agreement.seeded.tried;
      agreement.seeded.agreed +=
          Agreement::Count{after.tried - before.tried, after.agreed - before.agreed}.is_full() ? 1
                                                                                               : 0;
    }
  }
  return agreement;
}

Reading usual_reading(const Suite& suite, const std::string& scheme) {
  // Digests have no telling size, so a heading must say that they are for a scheme here.
  return {.scheme = scheme, .allows_digests = scheme_named(suite.heading, Family::kem) != nullptr};
}

Fit fit_draws(const Suite& suite, const Sample& sample, const std::string& scheme,
              const std::string& key_scheme) {
  const bool has_seeds = std::ranges::any_of(sample, has_nists_seed);
  Reading reading = usual_reading(suite, scheme);
  reading.key_scheme = key_scheme;
  std::optional<Fit> best;
  for (const Draws& draws : ways_to_draw(scheme)) {
    reading.draws = &draws;
    const Agreement agreement = measure_agreement(sample, reading);
    if (!best || total(agreement).agreed > total(best->agreement).agreed) {
      best = {reading, agreement};
    }
    if (!has_seeds || total(agreement).is_full() || best->agreement.is_settled()) {
      break;
    }
  }
  for (const auto& [name, count] : best->agreement.coins) {
    if (count.agreed > 0) {
      best->reading.drawn_coins.insert(name);
    }
  }
  return *best;
}

}  // namespace pqbench
