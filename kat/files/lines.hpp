// The lines of a text file, and what they say of the file before it is parsed.
#pragma once

#include <functional>

#include "kat/suite.hpp"

namespace pqbench {

struct Line {
  enum class Kind : uint8_t { blank, comment, heading, field, other };

  Kind kind = Kind::blank;
  size_t number = 1;
  std::string_view name{};  ///< Of a field, or of a heading that holds one.
  std::string_view text{};  ///< The field's value, or else all that the line says.
};

void for_each_line(std::string_view text, const std::function<void(const Line&)>& visit);

struct Survey {
  Family family = Family::kem;
  bool has_unknown_values = false;
  /// Most of it is values under a KEM's names, or has the sizes of a signature scheme here, so that
  /// a fault in it is damage. This is not so of a README, a request, or the vectors of a cipher.
  bool holds_vectors = false;
};

Survey survey(std::string_view text);

}  // namespace pqbench
