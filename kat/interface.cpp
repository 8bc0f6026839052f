#include "kat/interface.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/errors.hpp"
#include "base/names.hpp"
#include "schemes/common/reference/symmetric.hpp"

namespace pqbench {
namespace {

/// By MessageForm. OpenSSL knows the functions by ACVP's names.
constexpr std::array hash_names{"none",         "SHA2-256",     "SHA2-384", "SHA2-512", "SHA2-224",
                                "SHA2-512/224", "SHA2-512/256", "SHA3-224", "SHA3-256", "SHA3-384",
                                "SHA3-512",     "SHAKE-128",    "SHAKE-256"};
static_assert(hash_names.size() == static_cast<size_t>(MessageForm::shake_256) + 1);

}  // namespace

void Interface::set(std::string_view name, std::string_view value) {
  const auto choose = [&](const auto& words) -> size_t {
    const auto found =
        std::ranges::find_if(words, [&](const char* word) { return name_matches(word, value); });
    if (found == words.end()) {
      throw UsageError(
          fmt::format("{} is '{:.20}', not one of {}", name, value, fmt::join(words, ", ")));
    }
    return found - words.begin();
  };
  if (name == option::interface) {
    is_internal = choose(std::array{"external", "internal"}) == 1;
  } else if (name == option::pre_hash) {
    is_pre_hashed = choose(std::array{"pure", "preHash", "none"}) == 1;
  } else if (name == option::hash) {
    const size_t index = choose(hash_names);
    hash = index == 0 ? std::nullopt : std::optional(static_cast<MessageForm>(index));
  } else if (name == option::external_mu) {
    has_external_mu = choose(std::array{"false", "true"}) == 1;
  } else {
    is_deterministic = choose(std::array{"false", "true"}) == 1;
  }
}

MessageForm Interface::form(bool gives_mu) const {
  if (has_external_mu.value_or(gives_mu)) {
    return MessageForm::mu;
  }
  if (is_internal) {
    return MessageForm::internal;
  }
  return hash && is_pre_hashed.value_or(true) ? *hash : MessageForm::pure;
}

Bytes in_form(MessageForm form, const Bytes& message) {
  if (form == MessageForm::pure || form > MessageForm::shake_256) {
    return message;
  }
  return hash_by_name(hash_names[static_cast<size_t>(form)], message, fixed_message_bytes(form));
}

}  // namespace pqbench
