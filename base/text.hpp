// Reading the text of vector, config and result files. Every failure is a UsageError that names the
// place.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace pqbench {

/// A file's text, without a byte order mark.
struct TextFile {
  static constexpr size_t usual_limit_bytes = size_t{256} << 20;

  std::string name;
  std::string text;

  static TextFile read(const std::filesystem::path& path, size_t limit_bytes = usual_limit_bytes);
  static TextFile from_bytes(std::string name, std::string bytes);

  /// The line, from 1, that holds the character at `offset`.
  [[nodiscard]] size_t line_at(size_t offset) const;

  [[noreturn]] void fail(size_t line, std::string_view cause) const;
};

std::string_view trim(std::string_view text);

/// As one word of a command.
std::string shell_quoted(const std::string& word);

std::string to_hex(ByteView bytes);

/// Either case. Throws a UsageError that gives the cause alone.
Bytes from_hex(std::string_view hex);

}  // namespace pqbench
