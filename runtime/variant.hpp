// The axes that tell the implementations of one operation apart.
#pragma once

#include <array>
#include <optional>
#include <string>

namespace pqbench {

/// An axis that does not apply is empty.
struct Variant {
  std::optional<std::string> method{};
  std::optional<std::string> precision{};
  std::optional<std::string> split{};
  std::optional<std::string> reduction{};
  std::optional<std::string> matvec{};
  /// What a sweep runs for this method when no axis says otherwise.
  bool is_default = true;
  bool needs_shared_key = false;  ///< It is no implementation of `keys=distinct`.

  bool operator==(const Variant&) const = default;
};

struct VariantAxis {
  const char* name;
  const char* help;
  std::optional<std::string> Variant::* value;
};

/// Flags, config keys, result fields and the order of `pqbench list` all follow from this table.
inline constexpr std::array<VariantAxis, 5> variant_axes{{
    {"method", "The NTT or product: butterfly, 3-phase, dp2a, tensor", &Variant::method},
    {"precision", "The type of the widest input: int8, int16, int32, fp16", &Variant::precision},
    {"split", "How tensor cores multiply two-byte values: schoolbook, karatsuba", &Variant::split},
    {"reduction", "The modular reduction: plantard, montgomery, k2red", &Variant::reduction},
    {"matvec", "The matrix-vector product: schoolbook-cached, kybermat-2", &Variant::matvec},
}};

}  // namespace pqbench
