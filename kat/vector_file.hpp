// Vector files as cases, before anything is known of their scheme.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "kat/text.hpp"

namespace pqbench {

struct Case {
  std::string label;  ///< How the file names it: "count = 3", "tcId 12".
  Record fields;
  std::optional<std::string> op{};  ///< The one operation that it tests, if the file says.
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

/// `answers` is the expectedResults.json of a prompt, and is not needed for an internal projection.
std::vector<Suite> parse_acvp(const TextFile& questions, const TextFile* answers);

/// What a JSON file is to ACVP.
enum class AcvpPart : uint8_t { projection, prompt, results, other };
AcvpPart acvp_part(const TextFile& file);

}  // namespace pqbench
