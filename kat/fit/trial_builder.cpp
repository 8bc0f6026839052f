#include "kat/fit/trial_builder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kat/drbg.hpp"

namespace pqbench {

void TrialBuilder::leave_undecided(const char* why) {
  trial.judge = Trial::Judge::nobody;
  trial.remark = why;
}

void TrialBuilder::decide_on_host(std::string failure) {
  if (trial.judge == Trial::Judge::host) {
    return;
  }
  trial.judge = Trial::Judge::host;
  trial.remark = std::move(failure);
  trial.ops =
      entry.function != nullptr ? std::set<std::string>{entry.function->op} : host_ops_(entry);
}

bool TrialBuilder::has_wrong_length() {
  const auto wrong = find_wrong_lengths(sizes, entry, reading.allows_digests);
  for (const WrongLength& length : wrong) {
    trial.origins.emplace(length.field, length.field);
  }
  if (!wrong.empty()) {
    decide_on_host(entry.expects_refusal() ? "" : wrong.front().message);
  }
  return !wrong.empty();
}

void TrialBuilder::give(const std::string& name, ByteView value, const std::string& origin) {
  const auto [known, is_new] = trial.record.emplace(name, Bytes(value.begin(), value.end()));
  if (!is_new && !std::ranges::equal(known->second, value)) {
    decide_on_host(
        fmt::format("{} does not agree with {}", origin, trial.origins.find(name)->second));
  }
  trial.origins.emplace(name, origin);
}

void TrialBuilder::draw_coins() {
  if (!entry.has(file_field::seed) ||
      entry.fields.at(file_field::seed).size() != Drbg::seed_bytes) {
    return;
  }
  for (const auto& [name, coins] : reading.draws->draw(entry.fields.at(file_field::seed))) {
    if (has(name)) {
      trial.seed_agrees[name] = trial.record.at(name) == coins;
    }
    if (!has(name) || reading.drawn_coins.contains(name)) {
      give(name, coins, file_field::seed);
    }
  }
}

void TrialBuilder::derive_key(const std::string& name, const Record& keys) {
  trial.record[name] = keys.at(name);
  trial.derived.insert(name);
  const auto [first, last] = trial.origins.equal_range(field::keygen_coins);
  for (const auto& [coins, origin] :
       std::vector<std::pair<std::string, std::string>>(first, last)) {
    trial.origins.emplace(name, origin);
  }
}

}  // namespace pqbench
