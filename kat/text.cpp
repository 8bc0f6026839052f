#include "kat/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "kernels/hw/errors.hpp"

namespace pqbench {
namespace {

constexpr size_t max_file_bytes = size_t{256} << 20;
constexpr size_t max_nesting = 32;
constexpr size_t max_keys = 1000;

size_t line_at(std::string_view text, size_t offset) {
  return 1 + std::ranges::count(text.substr(0, offset), '\n');
}

/// A first pass that finds what the parser would accept too readily, in time linear in the text.
class JsonChecker : public Json::json_sax_t {
 public:
  explicit JsonChecker(const TextFile& file) : file_(file) {}

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(size_t /*size*/) override { return open(); }
  bool start_array(size_t /*size*/) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    if (!open_keys_.back().insert(name).second) {
      file_.fail_near('"' + name + '"', fmt::format("the key \"{}\" is given twice", name));
    }
    if (open_keys_.back().size() > max_keys) {
      file_.fail_near('"' + name + '"', fmt::format("an object has over {} keys", max_keys));
    }
    return true;
  }

  bool parse_error(size_t position, const std::string& /*token*/,
                   const Json::exception& error) override {
    // The library's message starts with its own code and position, and may end in a whole token.
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find(cause.find(": ") == std::string_view::npos ? "] " : ": ") + 2);
    file_.fail(line_at(file_.text, position - 1),
               fmt::format("not valid JSON: {:.200}", cause.substr(0, cause.find("; last read"))));
  }

 private:
  bool open() {
    open_keys_.emplace_back();
    if (open_keys_.size() > max_nesting) {
      throw UsageError(fmt::format("{}: nested over {} levels deep", file_.name, max_nesting));
    }
    return true;
  }

  bool close() {
    open_keys_.pop_back();
    return true;
  }

  const TextFile& file_;
  std::vector<std::set<std::string>> open_keys_;
};

}  // namespace

TextFile TextFile::read(const std::filesystem::path& path) {
  TextFile file{.name = path.string(), .text = {}};
  std::ifstream stream(path, std::ios::binary);
  std::array<char, 1 << 16> chunk{};
  while (stream.read(chunk.data(), chunk.size()) || stream.gcount() > 0) {
    file.text.append(chunk.data(), stream.gcount());
    if (file.text.size() > max_file_bytes) {
      throw UsageError(fmt::format("{}: larger than {} MiB", file.name, max_file_bytes >> 20));
    }
  }
  if (!stream.eof()) {
    throw UsageError(
        fmt::format("cannot read {}: {}", file.name, std::generic_category().message(errno)));
  }
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (file.text.starts_with(byte_order_mark)) {
    file.text.erase(0, byte_order_mark.size());
  }
  if (const size_t zero = file.text.find('\0'); zero != std::string::npos) {
    file.fail(line_at(file.text, zero), "not UTF-8 text: it holds a zero byte, as UTF-16 does");
  }
  return file;
}

Json TextFile::parse_json() const {
  JsonChecker checker(*this);
  Json::sax_parse(text, &checker, Json::input_format_t::json, /*strict=*/true,
                  /*ignore_comments=*/true);
  return Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
}

void TextFile::fail(size_t line, std::string_view cause) const {
  throw UsageError(fmt::format("{}:{}: {}", name, line, cause));
}

void TextFile::fail_near(std::string_view token, std::string_view cause) const {
  const size_t offset = text.find(token);
  fail(offset == std::string::npos ? 1 : line_at(text, offset), cause);
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  return text.substr(0, text.find_last_not_of(spaces) + 1);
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
