// Every kernel implementation in the program. A source file joins by defining a KernelRegistration.
#pragma once

#include <string_view>
#include <vector>

#include "runtime/planner.hpp"
#include "runtime/variant.hpp"

namespace pqbench {

struct CatalogueEntry {
  const Spec* spec;  ///< One of `all_specs()`.
  Backend backend;
  Variant variant;
  Planner planner;
};

/// What a registration adds its entries to.
class Registry {
 public:
  explicit Registry(std::vector<CatalogueEntry>& entries) : entries_(entries) {}

  /// Adds an entry for each spec with this scheme and op: for distinct and for shared keys, and
  /// with the variant's precision where the spec fixes one.
  void add(Backend backend, std::string_view scheme, std::string_view op, const Variant& variant,
           const Planner& planner);

 private:
  std::vector<CatalogueEntry>& entries_;
};

/// Defined at namespace scope, it has its function called when the catalogue is first used.
struct KernelRegistration {
  explicit KernelRegistration(void (*add)(Registry&)) noexcept;
};

/// In no particular order: the linker decides it.
const std::vector<CatalogueEntry>& catalogue();

/// The default variant of a method. Throws UsageError if there is none.
const CatalogueEntry& find_entry(Backend backend, std::string_view scheme, std::string_view op,
                                 std::string_view method, bool shared_key = false);

}  // namespace pqbench
