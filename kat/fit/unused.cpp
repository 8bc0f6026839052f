#include "kat/fit/unused.hpp"

#include <algorithm>

#include "kat/sizes.hpp"

namespace pqbench {
namespace {

/// The buffers from which the scheme makes an inner value: those without which it makes none.
std::vector<std::string> sources_of(const std::string& inner, const Trial& trial,
                                    const std::string& scheme) {
  Record outer;
  for (const auto& [name, origin] : trial.origins) {
    if (trial.record.contains(name)) {
      outer[name] = trial.record.at(name);
    }
  }
  std::vector<std::string> sources;
  for (const auto& [name, value] : outer) {
    Record without = outer;
    without.erase(name);
    find_workload(scheme, "keygen").oracle.kat->add_inner_values(without);
    if (!without.contains(inner)) {
      sources.push_back(name);
    }
  }
  return sources;
}

}  // namespace

std::set<std::string> unused_fields(const Case& entry, const Trial& trial,
                                    const std::string& scheme, const std::set<std::string>& ops) {
  std::set<std::string> unused;
  for (const auto& [name, value] : entry.fields) {
    if (!value.empty()) {
      unused.insert(name);
    }
  }
  const auto use = [&](const std::string& buffer) {
    for (auto [origin, end] = trial.origins.equal_range(buffer); origin != end; ++origin) {
      unused.erase(origin->second);
    }
  };
  if (trial.judge == Trial::Judge::host) {
    for (const auto& [buffer, origin] : trial.origins) {
      unused.erase(origin);
    }
    return unused;
  }
  const bool has_inner_values = sizes_of(scheme).family == Family::kem;
  std::set<std::string> inner;
  for (const std::string& op : ops) {
    const Spec& spec = find_workload(scheme, op).spec;
    for (size_t i = 0; i < spec.buffer_count(); ++i) {
      const std::string& name = spec.buffer(i).name;
      if (!trial.record.contains(name)) {
        continue;
      }
      use(name);
      if (has_inner_values && !trial.origins.contains(name) && name != field::pk_status &&
          name != field::sk_status) {
        inner.insert(name);
      }
    }
  }
  for (auto name = inner.begin(); name != inner.end() && !unused.empty(); ++name) {
    std::ranges::for_each(sources_of(*name, trial, scheme), use);
  }
  return unused;
}

}  // namespace pqbench
