#include "cli/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <csignal>
#include <cstdio>
#include <optional>

namespace pqbench::cli {
namespace {

struct Character {
  uint32_t code;
  size_t bytes;
};

bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

/// By RFC 3629: no overlong form, no surrogate, and nothing past U+10FFFF.
std::optional<Character> first_character(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text.front());
  const size_t bytes = std::countl_one(lead);
  if (bytes == 0) {
    return Character{lead, 1};
  }
  if (bytes == 1 || bytes > 4 || bytes > text.size()) {
    return std::nullopt;
  }
  uint32_t code = lead & (0x7FU >> bytes);
  for (const char byte : text.substr(1, bytes - 1)) {
    if (!is_continuation(byte)) {
      return std::nullopt;
    }
    code = code << 6 | (byte & 0x3F);
  }
  constexpr std::array<uint32_t, 3> least{0x80, 0x800, 0x10000};
  if (code < least.at(bytes - 2) || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) {
    return std::nullopt;
  }
  return Character{code, bytes};
}

/// DEL, the C1 controls, and the characters that break or reorder a line. JSON may hold them raw.
bool is_high_control(uint32_t code) {
  return (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

/// Keeps the line breaks that `start` follows.
std::string printable_lines(std::string_view text, std::string_view start = "") {
  const std::string kept = fmt::format("\n{}", start);
  std::string shown;
  for (size_t end = text.find(kept); end != std::string_view::npos; end = text.find(kept)) {
    shown += printable(text.substr(0, end)) + kept;
    text.remove_prefix(end + kept.size());
  }
  return shown + printable(text);
}

/// A closed terminal or pipe must not end a sweep, so failures are ignored.
void write_to_stderr(const std::string& text) {
  const auto previous = std::signal(SIGPIPE, SIG_IGN);
  std::ignore = std::fputs(text.c_str(), stderr);
  std::ignore = std::signal(SIGPIPE, previous);
}

size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::optional<Character> next = first_character(text);
    if (!next || next->code < ' ') {
      shown += fmt::format("\\x{:02x}", static_cast<uint8_t>(text.front()));
    } else if (is_high_control(next->code)) {
      shown += fmt::format("\\u{:04x}", next->code);
    } else {
      shown += text.substr(0, next->bytes);
    }
    text.remove_prefix(next ? next->bytes : 1);
  }
  return shown;
}

void print(std::string_view lines) {
  std::ignore = std::fputs(printable_lines(lines).c_str(), stdout);
}

void notice(std::string_view text) {
  write_to_stderr(fmt::format("pqbench: {}\n", printable_lines(text, "  ")));
}

void print_aside(std::string_view lines) { write_to_stderr(printable_lines(lines)); }

void redraw_line(std::string_view text) {
  const std::string line = printable(text);
  size_t end = std::min(line.size(), terminal_width() - 1);
  while (is_continuation(line[end])) {
    --end;
  }
  write_to_stderr("\r\033[K" + line.substr(0, end));
}

}  // namespace pqbench::cli
