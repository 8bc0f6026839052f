#include "kat/files/vocabulary.hpp"

#include <algorithm>
#include <cctype>

namespace pqbench {
namespace {

std::string plain(std::string_view name) {
  std::string letters;
  for (const unsigned char c : name) {
    if (c != '_' && c != '-' && c != ' ') {
      letters += static_cast<char>(std::tolower(c));
    }
  }
  return letters;
}

}  // namespace

const std::vector<Term>& vocabulary() {
  using enum Use;
  using enum Family;
  static const std::vector<Term> terms{
      {count, "count", {"count"}},
      {case_id, "tcId", {"tcId"}},
      {parameter_set, "parameterSet", {"parameterSet"}},
      {mode, "mode", {"mode"}},
      {function, "function", {"function"}},
      {verdict, "testPassed", {"testPassed", "result"}},
      {annotation,
       "",
       {"algorithm", "comment", "deferred", "flags", "isSample", "keyFormat", "reason", "revision",
        "testType", "tgId", "vsId"}},

      {value, file_field::seed, {"seed"}},
      {value, field::pk, {"pk", "public_key"}},
      {value, field::sk, {"sk", "secret_key", "private_key"}},

      {value, field::pk, {"ek", "encapsulation_key"}, kem},
      {value, field::sk, {"dk", "decapsulation_key"}, kem},
      {value, field::ct, {"ct", "c", "ciphertext"}, kem},
      {value, field::ss, {"ss", "k", "shared_secret", "shared_key"}, kem},
      {value, file_field::d, {"d"}, kem},
      {value, file_field::z, {"z"}, kem},
      {value,
       field::keygen_coins,
       {"keypair_coins", "keygen_coins", "keygen_seed", "key_generation_seed"},
       kem},
      {value,
       field::encaps_coins,
       {"m", "msg", "message", "encap_coins", "encaps_coins", "enc_coins", "encapsulation_seed"},
       kem},
      {value, file_field::coins, {"random", "entropy", "coins"}, kem},
      {value, file_field::rejected_ct, {"ct_n"}, kem},
      {value, file_field::rejected_ss, {"ss_n"}, kem},

      {value, field::keygen_coins, {"xi"}, signature},
      {value, field::message, {"msg", "message"}, signature},
      {value, file_field::mu, {"mu"}, signature},
      {value, field::signature, {"signature", "sig"}, signature},
      {value, file_field::signed_message, {"sm"}, signature},
      {value, field::context, {"context", "ctx"}, signature},
      {value, field::sign_coins, {"rnd"}, signature},
      {setting, option::interface, {option::interface}, signature},
      {setting, option::pre_hash, {option::pre_hash}, signature},
      {setting, option::hash, {option::hash}, signature},
      {setting, option::external_mu, {option::external_mu}, signature},
      {setting, option::deterministic, {option::deterministic}, signature},
      {annotation, "", {"mlen", "smlen"}, signature},
  };
  return terms;
}

const Term* look_up(std::string_view name, Family family) {
  static const auto index = [] {
    std::multimap<std::string, const Term*> terms;
    for (const Term& term : vocabulary()) {
      for (const std::string_view spelling : term.names) {
        terms.emplace(plain(spelling), &term);
      }
    }
    return terms;
  }();
  for (auto [found, end] = index.equal_range(plain(name)); found != end; ++found) {
    if (found->second->family.value_or(family) == family) {
      return found->second;
    }
  }
  return nullptr;
}

std::optional<bool> read_verdict(std::string_view word) {
  static const std::map<std::string, bool> verdicts{{"true", true},  {"false", false},
                                                    {"pass", true},  {"fail", false},
                                                    {"valid", true}, {"invalid", false}};
  const auto found = verdicts.find(plain(word));
  return found == verdicts.end() ? std::nullopt : std::optional(found->second);
}

bool looks_like_bytes(std::string_view text) {
  constexpr size_t least_digits = 16;
  return text.size() >= least_digits &&
         std::ranges::all_of(text, [](unsigned char c) { return std::isxdigit(c) != 0; });
}

}  // namespace pqbench
