// Reading the text of vector and config files. Every failure is a UsageError that names the place.
#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "schemes/workload.hpp"

namespace pqbench {

using Json = nlohmann::ordered_json;

/// A file's text, without a byte order mark.
struct TextFile {
  std::string name;
  std::string text;

  static TextFile read(const std::filesystem::path& path);

  /// Comments are allowed. A repeated key is not, since one of its values would be lost.
  [[nodiscard]] Json parse_json() const;

  [[noreturn]] void fail(size_t line, std::string_view cause) const;

  /// Fails at the first line that holds `token`: parsed JSON no longer knows its lines.
  [[noreturn]] void fail_near(std::string_view token, std::string_view cause) const;
};

std::string_view trim(std::string_view text);
std::string to_hex(ByteView bytes);

/// Either case. Throws a UsageError that gives the cause alone.
Bytes from_hex(std::string_view hex);

}  // namespace pqbench
