#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <fstream>

#include "base/errors.hpp"

namespace pqbench {

TextFile TextFile::read(const std::filesystem::path& path, size_t limit_bytes) {
  const auto check_size = [&](size_t bytes) {
    if (bytes > limit_bytes) {
      throw UsageError(fmt::format("{}: larger than {} MiB", path.string(), limit_bytes >> 20));
    }
  };
  // A pipe has no size, and is measured as it is read.
  std::error_code no_size;
  const size_t size = std::filesystem::file_size(path, no_size);
  check_size(no_size ? 0 : size);

  std::string bytes;
  std::ifstream stream(path, std::ios::binary);
  std::array<char, 1 << 16> chunk{};
  while (stream.read(chunk.data(), chunk.size()) || stream.gcount() > 0) {
    check_size(bytes.size() + stream.gcount());
    bytes.append(chunk.data(), stream.gcount());
  }
  if (!stream.eof()) {
    throw UsageError(
        fmt::format("cannot read {}: {}", path.string(), std::generic_category().message(errno)));
  }
  return from_bytes(path.string(), std::move(bytes));
}

TextFile TextFile::from_bytes(std::string name, std::string bytes) {
  TextFile file{std::move(name), std::move(bytes)};
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (file.text.starts_with(byte_order_mark)) {
    file.text.erase(0, byte_order_mark.size());
  }
  if (const size_t zero = file.text.find('\0'); zero != std::string::npos) {
    file.fail(file.line_at(zero), "not UTF-8 text: it holds a zero byte, as UTF-16 does");
  }
  return file;
}

size_t TextFile::line_at(size_t offset) const {
  return 1 + std::ranges::count(std::string_view(text).substr(0, offset), '\n');
}

void TextFile::fail(size_t line, std::string_view cause) const {
  throw UsageError(fmt::format("{}:{}: {}", name, line, cause));
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  return text.substr(0, text.find_last_not_of(spaces) + 1);
}

std::string shell_quoted(const std::string& word) {
  if (std::ranges::all_of(word, [](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("/._-+").find(c) != std::string_view::npos;
      })) {
    return word;
  }
  std::string quoted = "'";
  for (const char c : word) {
    quoted += c == '\'' ? "'\\''" : std::string(1, c);
  }
  return quoted + "'";
}

std::string to_hex(ByteView bytes) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string hex;
  hex.reserve(2 * bytes.size());
  for (const uint8_t byte : bytes) {
    hex += {digits[byte / 16], digits[byte % 16]};
  }
  return hex;
}

Bytes from_hex(std::string_view hex) {
  if (const size_t bad = hex.find_first_not_of("0123456789abcdefABCDEF");
      bad != std::string_view::npos) {
    throw UsageError(fmt::format("character {} is not a hex digit", bad + 1));
  }
  if (hex.size() % 2 != 0) {
    throw UsageError(fmt::format("an odd number of hex digits ({})", hex.size()));
  }
  Bytes bytes(hex.size() / 2);
  for (size_t i = 0; i < bytes.size(); ++i) {
    std::from_chars(&hex[2 * i], &hex[2 * i] + 2, bytes[i], 16);
  }
  return bytes;
}

}  // namespace pqbench
