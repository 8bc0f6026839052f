// The names, separators and marks of every layout. A new layout is new rows here, not a new parser.
#pragma once

#include <array>

#include "kat/suite.hpp"

namespace pqbench {

inline constexpr std::string_view separators = "=:";
inline constexpr std::array<std::string_view, 2> comment_marks{"#", "//"};
inline constexpr char heading_opens = '[';
inline constexpr char heading_closes = ']';

/// What a field is to its record.
enum class Use : uint8_t {
  value,          ///< Bytes, in hex.
  verdict,        ///< Whether the inputs are to be accepted.
  count,          ///< NIST's number for the record.
  case_id,        ///< ACVP's.
  parameter_set,  ///< This and the next three hold until they are given again.
  mode,
  function,
  setting,     ///< Of a signature's Interface.
  annotation,  ///< Of no consequence to any answer.
};

struct Term {
  Use use;
  const char* field;  ///< The name that cases and messages use.
  std::vector<std::string_view> names;
  std::optional<Family> family{};  ///< Empty if the names mean the same for all.
};

const std::vector<Term>& vocabulary();

/// Case, spaces, hyphens and underscores make no difference. Null if the name is unknown.
const Term* look_up(std::string_view name, Family family);

/// Whether the word says that inputs are accepted. Empty if it is no verdict.
std::optional<bool> read_verdict(std::string_view word);

/// Whether text under an unknown name is bytes, and so may be more than a remark or a number.
bool looks_like_bytes(std::string_view text);

}  // namespace pqbench
