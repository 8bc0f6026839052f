#include "kat/files/kinds.hpp"

#include <algorithm>
#include <cctype>

#include "kat/files/lines.hpp"

namespace pqbench {
namespace {

namespace fs = std::filesystem;

/// A hidden file is some program's own, whatever its name ends in.
bool has_extension(const fs::path& path, std::string_view wanted) {
  const fs::path name = unpacked_name(path);
  return !name.string().starts_with('.') &&
         std::ranges::equal(name.extension().string(), wanted, {},
                            [](unsigned char c) { return std::tolower(c); });
}

bool is_named_as_records(const fs::path& path) {
  return has_extension(path, ".rsp") || has_extension(path, ".kat");
}

}  // namespace

fs::path unpacked_name(const fs::path& path) {
  return path.extension() == ".gz" ? path.stem() : path.filename();
}

bool is_named_as_acvp(const fs::path& path) {
  const fs::path name = unpacked_name(path);
  return name == prompt_name || name == results_name || name == projection_name;
}

/// Text records may open with a bracketed heading, but never with a bracket and a brace.
bool is_json(const TextFile& file) {
  std::string_view text = trim(file.text);
  text = text.starts_with('[') ? trim(text.substr(1)) : text;
  return text.starts_with('{') || has_extension(file.name, ".json");
}

bool is_meant_as_vectors(const TextFile& file) {
  if (is_json(file)) {
    return has_extension(file.name, ".json") || file.text.find("testGroups") != std::string::npos;
  }
  const Survey found = survey(file.text);
  return found.holds_vectors || (is_named_as_records(file.name) && !found.has_unknown_values);
}

}  // namespace pqbench
