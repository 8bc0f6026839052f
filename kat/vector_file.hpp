// Vector files as cases, before anything is known of their scheme.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "schemes/fields.hpp"

namespace pqbench {

inline constexpr size_t max_cases = 200'000;  ///< In one file.

struct Case {
  std::string label;  ///< How the file names it: "count = 3", "tcId 12".
  Record fields;
  std::optional<std::string> op{};  ///< The one operation that it tests, if the file says.
  size_t line = 1;                  ///< Where an .rsp record starts.
};

/// The cases of one file that belong to one scheme. Never empty.
struct Suite {
  std::string file;
  std::optional<std::string>
      declared_scheme;  ///< ACVP's parameter set. An .rsp header is no guide.
  std::vector<Case> cases;
};

/// Reads files and folders, and tells .rsp from ACVP by content. Throws UsageError.
std::vector<Suite> read_vector_files(const std::vector<std::string>& paths);

Suite parse_rsp(const TextFile& file);

}  // namespace pqbench
