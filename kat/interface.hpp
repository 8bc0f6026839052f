// How a signature's case is signed, in the words of ACVP's test groups.
#pragma once

#include <optional>
#include <string_view>

#include "base/bytes.hpp"
#include "schemes/signature_fields.hpp"

namespace pqbench {

namespace option {
inline constexpr const char* interface = "signatureInterface";
inline constexpr const char* pre_hash = "preHash";
inline constexpr const char* hash = "hashAlg";
inline constexpr const char* external_mu = "externalMu";
inline constexpr const char* deterministic = "deterministic";
}  // namespace option

struct Interface {
  bool is_internal = false;
  std::optional<bool> is_pre_hashed{};
  std::optional<MessageForm> hash{};
  std::optional<bool> has_external_mu{};
  bool is_deterministic = false;

  /// Throws a UsageError that gives the cause alone.
  void set(std::string_view name, std::string_view value);

  /// For a case that gives mu, or does not. A file need not say that it means to.
  [[nodiscard]] MessageForm form(bool gives_mu) const;

  [[nodiscard]] bool lacks_hash() const { return is_pre_hashed == true && !is_internal && !hash; }
};

/// What an implementation takes for a file's message: its digest, if the form is a hash function.
Bytes in_form(MessageForm form, const Bytes& message);

}  // namespace pqbench
