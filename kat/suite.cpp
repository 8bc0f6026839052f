#include "kat/suite.hpp"

#include <algorithm>

#include "base/names.hpp"

namespace pqbench {

const Function* find_function(std::string_view name) {
  constexpr Function::Need ek{field::pk, "ek"};
  constexpr Function::Need dk{field::sk, "dk"};
  constexpr Function::Need c{field::ct, "c"};
  constexpr Function::Need k{field::ss, "k"};
  static const std::vector<Function> functions{
      {"keyGen", "keygen", {{field::keygen_coins, "d"}}, {ek, dk}},
      {"encapsulation", "encaps", {ek, {field::encaps_coins, "m"}}, {c, k}},
      {"decapsulation", "decaps", {dk, c}, {k}},
      {"encapsulationKeyCheck", "check-keys", {ek}, {}},
      {"decapsulationKeyCheck", "check-keys", {dk}, {}}};
  const auto found = std::ranges::find_if(
      functions, [&](const Function& function) { return name_matches(function.name, name); });
  return found == functions.end() ? nullptr : &*found;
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
  if (function == nullptr) {
    return std::nullopt;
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
