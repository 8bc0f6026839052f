#include "runtime/catalogue.hpp"

#include <algorithm>
#include <stdexcept>

#include "base/errors.hpp"
#include "base/spec.hpp"

namespace pqbench {
namespace {

auto& registrations() {
  static std::vector<void (*)(Registry&)> functions;
  return functions;
}

bool suits(const Variant& variant, const Spec& spec) {
  return (spec.shares_key() || !variant.needs_shared_key) &&
         (spec.precisions.empty() ||
          std::ranges::count(spec.precisions, variant.precision.value_or("")) > 0);
}

}  // namespace

void Registry::add(Backend backend, std::string_view scheme, std::string_view op,
                   const Variant& variant, const Planner& planner) {
  const size_t before = entries_.size();
  for (const Spec& spec : all_specs()) {
    if (spec.scheme == scheme && spec.op == op && suits(variant, spec)) {
      entries_.push_back({&spec, backend, variant, planner});
    }
  }
  if (entries_.size() == before) {
    throw std::logic_error("a kernel is registered for " + std::string(scheme) + " " +
                           std::string(op) + ", which is no workload");
  }
}

KernelRegistration::KernelRegistration(void (*add)(Registry&)) noexcept {
  registrations().push_back(add);
}

const std::vector<CatalogueEntry>& catalogue() {
  static const std::vector<CatalogueEntry> all = [] {
    std::vector<CatalogueEntry> entries;
    Registry registry(entries);
    for (const auto add : registrations()) {
      add(registry);
    }
    return entries;
  }();
  return all;
}

const CatalogueEntry& find_entry(Backend backend, std::string_view scheme, std::string_view op,
                                 std::string_view method, bool shared_key) {
  const auto found = std::ranges::find_if(catalogue(), [&](const CatalogueEntry& entry) {
    return entry.backend == backend && entry.spec->scheme == scheme && entry.spec->op == op &&
           entry.spec->shares_key() == shared_key && entry.variant.is_default &&
           entry.variant.method.value_or("") == method;
  });
  if (found == catalogue().end()) {
    throw UsageError("there is no " + std::string(scheme) + " " + std::string(op) +
                     " by the method " + std::string(method));
  }
  return *found;
}

}  // namespace pqbench
