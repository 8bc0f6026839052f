#include "kat/suite.hpp"

#include <algorithm>

#include "base/names.hpp"

namespace pqbench {
namespace {

std::optional<std::string> find_missing_of_signature(const Case& entry) {
  const Function& function = *entry.function;
  for (const auto& [name, acvp_name] : function.inputs) {
    const std::string_view input = name;
    if (input == field::message && !entry.has_message()) {
      return entry.message_form() == MessageForm::mu ? file_field::mu : acvp_name;
    }
    const bool is_given =
        input == field::signature ? entry.has_signature() : entry.has(name) || entry.has_key_seed();
    if (input != field::message && !is_given) {
      return acvp_name;
    }
  }
  if (function.answers.empty()) {
    return entry.is_valid ? std::nullopt : std::optional<std::string>("testPassed");
  }
  if (entry.expects_refusal()) {
    return std::nullopt;
  }
  for (const auto& [name, acvp_name] : function.answers) {
    if (std::string_view(name) == field::signature ? !entry.has_signature() : !entry.has(name)) {
      return acvp_name;
    }
  }
  const bool has_coins = entry.has(field::sign_coins) || entry.interface.is_deterministic;
  return function.name == "sigGen" && !has_coins ? std::optional<std::string>("rnd") : std::nullopt;
}

}  // namespace

const Function* find_function(std::string_view name, Family family) {
  constexpr Function::Need ek{field::pk, "ek"};
  constexpr Function::Need dk{field::sk, "dk"};
  constexpr Function::Need c{field::ct, "c"};
  constexpr Function::Need k{field::ss, "k"};
  constexpr Function::Need pk{field::pk, "pk"};
  constexpr Function::Need sk{field::sk, "sk"};
  constexpr Function::Need message{field::message, "message"};
  constexpr Function::Need signature{field::signature, "signature"};
  static const std::vector<Function> functions{
      {"keyGen", "keygen", {{field::keygen_coins, "d"}}, {ek, dk}},
      {"encapsulation", "encaps", {ek, {field::encaps_coins, "m"}}, {c, k}},
      {"decapsulation", "decaps", {dk, c}, {k}},
      {"encapsulationKeyCheck", "check-keys", {ek}, {}},
      {"decapsulationKeyCheck", "check-keys", {dk}, {}},
      {"keyGen", "keygen", {{field::keygen_coins, "seed"}}, {pk, sk}, Family::signature},
      {"sigGen", "sign", {sk, message}, {signature}, Family::signature},
      {"sigVer", "verify", {pk, message, signature}, {}, Family::signature}};
  const auto found = std::ranges::find_if(functions, [&](const Function& function) {
    return function.family == family && name_matches(function.name, name);
  });
  return found == functions.end() ? nullptr : &*found;
}

bool Case::has_message() const {
  return message_form() == MessageForm::mu ? has(file_field::mu)
                                           : has(field::message) || has(file_field::signed_message);
}

bool Case::has_key_seed() const {
  return has(file_field::seed) || has(file_field::coins) || has(file_field::d) ||
         has(field::keygen_coins);
}

bool Case::is_key_check() const {
  if (function != nullptr) {
    return function->checks_key();
  }
  return is_valid && fields.size() == fields.count(field::pk) + fields.count(field::sk);
}

std::optional<std::string> Case::find_missing() const {
  if (interface.lacks_hash() && has_message()) {
    return option::hash;
  }
  if (function == nullptr) {
    return std::nullopt;
  }
  if (function->family == Family::signature) {
    return find_missing_of_signature(*this);
  }
  if (function->checks_key()) {
    return is_valid ? std::nullopt : std::optional<std::string>("testPassed");
  }
  if (has(file_field::d) != has(file_field::z)) {
    return has(file_field::d) ? file_field::z : file_field::d;
  }
  for (const auto& [name, acvp_name] : function->inputs) {
    const std::string_view input = name;
    const bool follows = input == field::encaps_coins
                             ? has(file_field::seed) || has(file_field::coins)
                             : input != field::ct && has_key_seed();
    if (!has(name) && !follows) {
      return acvp_name;
    }
  }
  for (const auto& [name, acvp_name] : function->answers) {
    if (!has(name) && !expects_refusal()) {
      return acvp_name;
    }
  }
  return std::nullopt;
}

}  // namespace pqbench
