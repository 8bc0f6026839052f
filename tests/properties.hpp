// Inputs drawn from fixed seeds, for the tests of readers.
#pragma once

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <random>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace pqbench {

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  size_t below(size_t bound) { return engine_() % bound; }
  bool flip() { return below(2) == 0; }

  std::string one_of(std::initializer_list<const char*> choices) {
    return choices.begin()[below(choices.size())];
  }

  Bytes bytes(size_t count) {
    Bytes drawn(count);
    std::ranges::generate(drawn, [&] { return below(256); });
    return drawn;
  }

  std::string any_case(std::string text) {
    for (char& c : text) {
      c = static_cast<char>(flip() ? std::tolower(c) : std::toupper(c));
    }
    return text;
  }

  /// What may stand between two tokens of JSON.
  std::string gap() { return one_of({"", " ", "\t", "\n", "\r\n", "/* \"a\" */", " // {\n"}); }

  std::string byte_order_mark() { return one_of({"", "\xEF\xBB\xBF"}); }

  /// Changes, drops or repeats a few characters.
  std::string damaged(std::string text) {
    const size_t at = below(text.size());
    const size_t length = 1 + below(8);
    if (flip()) {
      text[at] = static_cast<char>(below(256));
      return text;
    }
    return flip() ? text.erase(at, length)
                  : text.insert(at, text.substr(below(text.size()), length));
  }

 private:
  std::mt19937 engine_;
};

template <class Check>
void for_each_seed(Check check) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    check(dice);
  }
}

inline TextFile file_of(const std::string& text) { return TextFile::from_bytes("f", text); }

/// The line that a refusal names, or 0 if the text is read.
template <class Read>
size_t refused_line(const std::string& text, Read read) {
  try {
    read(text);
    return 0;
  } catch (const UsageError& error) {
    const std::string message = error.what();
    CAPTURE(text, message);
    REQUIRE(message.starts_with("f:"));
    const size_t line = std::stoul(message.substr(2));
    REQUIRE(line >= 1);
    REQUIRE(std::cmp_less_equal(line - 1,
                                std::ranges::count(text, '\n') + std::ranges::count(text, '\r')));
    return line;
  }
}

inline size_t line_of(const std::string& text, size_t offset) {
  return 1 + std::count(text.data(), text.data() + offset, '\n');
}

/// Puts a gap in place of each space.
inline std::string untidy_json(Dice& dice, std::string_view tidy) {
  std::string text = dice.byte_order_mark();
  for (const char c : tidy) {
    text += c == ' ' ? dice.gap() : std::string(1, c);
  }
  return text;
}

}  // namespace pqbench
