// The cases of vector files, as the files give them. files/ reads them, and fit/ finds their
// scheme.
#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/errors.hpp"
#include "kat/interface.hpp"
#include "schemes/fields.hpp"

namespace pqbench {

inline constexpr size_t max_cases = 200'000;  ///< In one file.

/// What files hold beside the buffers of the specs.
namespace file_field {
inline constexpr const char* seed = "seed";    ///< For NIST's generator, or the coins themselves.
inline constexpr const char* coins = "coins";  ///< Their length says whose they are.
inline constexpr const char* d = "d";
inline constexpr const char* z = "z";
/// A ciphertext to reject, and the key that results.
inline constexpr const char* rejected_ct = "ct_n";
inline constexpr const char* rejected_ss = "ss_n";
inline constexpr const char* signed_message = "sm";  ///< The signature, and then the message.
inline constexpr const char* mu = "mu";
}  // namespace file_field

enum class Family : uint8_t { kem, signature };
inline constexpr std::array families{Family::kem, Family::signature};

/// One kind of ACVP test group. Text records may name one too.
struct Function {
  struct Need {
    const char* field;
    const char* acvp_name;
  };

  std::string_view name;
  const char* op;
  std::vector<Need> inputs;
  std::vector<Need> answers;  ///< None where the answer is a verdict.
  Family family = Family::kem;

  [[nodiscard]] bool checks_key() const { return family == Family::kem && answers.empty(); }
};

/// Null if there is none of this name.
const Function* find_function(std::string_view name, Family family);

struct Case {
  std::string label;  ///< How the file names it: "count = 3", "tcId 12".
  Record fields{};
  const Function* function = nullptr;  ///< What it tests, if the file says.
  std::optional<bool> is_valid{};      ///< Its verdict: whether the inputs are to be accepted.
  size_t line = 1;                     ///< Where a text record starts.
  Interface interface{};

  [[nodiscard]] bool has(const char* field) const { return fields.contains(field); }
  [[nodiscard]] bool expects_refusal() const { return is_valid == false; }

  [[nodiscard]] bool has_signature() const {
    return has(field::signature) || has(file_field::signed_message);
  }
  [[nodiscard]] MessageForm message_form() const { return interface.form(has(file_field::mu)); }
  /// Whether it holds what its interface signs.
  [[nodiscard]] bool has_message() const;

  /// Whether it holds something from which a key pair follows.
  [[nodiscard]] bool has_key_seed() const;

  /// Whether it is a verdict on keys, and no more.
  [[nodiscard]] bool is_key_check() const;

  /// Whether a value of the wrong length may be its point, and so is no sign of damage.
  [[nodiscard]] bool may_test_length() const { return expects_refusal() || is_key_check(); }

  /// ACVP's name for the first thing that its function needs and that it lacks. A key check may
  /// lack its key, as some of NIST's do.
  [[nodiscard]] std::optional<std::string> find_missing() const;
};

/// The cases of one file that belong to one scheme. Never empty.
struct Suite {
  enum class Layout : uint8_t { records, bare_keys, acvp };

  std::string file;
  Layout layout = Layout::records;
  Family family = Family::kem;
  std::optional<std::string> declared_scheme{};  ///< Its `parameterSet`, which binds.
  std::string heading{};                         ///< Only a guide: many name another version.
  std::string title{};                           ///< The file's opening comment.
  std::vector<Case> cases{};
  std::map<std::string, std::string> spellings{};  ///< The file's own name for each field.
  std::set<std::string> unknown_fields{};          ///< Values under names that mean nothing here.
  std::set<std::string> annotations{};

  [[nodiscard]] std::string spelling_of(const std::string& field) const {
    return spellings.contains(field) ? spellings.at(field) : field;
  }
};

/// A sound file, or part of one, that is for a scheme that pqbench does not have.
struct OtherScheme : UsageError {
  using UsageError::UsageError;
};

}  // namespace pqbench
