// The readers and the range syntax, on inputs drawn from fixed seeds.
#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <numeric>
#include <random>
#include <utility>

#include "base/errors.hpp"
#include "harness/select/config.hpp"
#include "harness/select/shard.hpp"
#include "kat/acvp.hpp"

namespace pqbench {
namespace {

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

TextFile file_of(const std::string& text) { return TextFile::from_bytes("f", text); }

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

size_t line_of(const std::string& text, size_t offset) {
  return 1 + std::count(text.data(), text.data() + offset, '\n');
}

std::vector<Record> draw_decapsulations(Dice& dice) {
  std::vector<Record> records(2 + dice.below(3));
  const size_t key_bytes = 1 + dice.below(9);
  for (Record& record : records) {
    record = {
        {field::sk, dice.bytes(key_bytes)}, {field::ct, dice.bytes(5)}, {field::ss, dice.bytes(3)}};
  }
  return records;
}

std::vector<Record> records_of(const Suite& suite) {
  std::vector<Record> records;
  std::ranges::transform(suite.cases, std::back_inserter(records), &Case::fields);
  return records;
}

std::string untidy_rsp(Dice& dice, const std::vector<Record>& records) {
  const std::string end = dice.one_of({"\n", "\r\n"});
  const bool counts = dice.flip();
  std::string text = dice.byte_order_mark() + dice.one_of({"", "# Kyber512", "[ML-KEM]"});
  for (size_t count = 0; count < records.size(); ++count) {
    text += counts ? fmt::format("{}count = {}", end, count) : "";
    for (const auto& [name, bytes] : records[count]) {
      text += fmt::format("{}{}{}{}{}{}", end, dice.one_of({"", "  "}), dice.any_case(name),
                          dice.one_of({" = ", "=", "\t=  "}), dice.any_case(to_hex(bytes)),
                          dice.one_of({"", " ", " # ss = 00"}));
    }
    text += dice.flip() ? end : "";
  }
  return text;
}

std::vector<Record> read_rsp(const std::string& text) {
  return records_of(parse_rsp(file_of(text)));
}

/// Puts a gap in place of each space.
std::string untidy_json(Dice& dice, std::string_view tidy) {
  std::string text = dice.byte_order_mark();
  for (const char c : tidy) {
    text += c == ' ' ? dice.gap() : std::string(1, c);
  }
  return text;
}

std::string untidy_acvp(Dice& dice, const std::vector<Record>& records) {
  std::string tests;
  for (size_t id = 0; id < records.size(); ++id) {
    const auto hex = [&](const char* name) { return dice.any_case(to_hex(records[id].at(name))); };
    tests += fmt::format(R"({} {{ "tcId" : {} , "dk":"{}", "c":"{}", "k":"{}" }})",
                         id == 0 ? "" : ",", id, hex(field::sk), hex(field::ct), hex(field::ss));
  }
  const std::string set = R"({ "algorithm": "ML-KEM", "testGroups": [ { "tests": [)" + tests +
                          R"( ], "parameterSet": "ML-KEM-512", "function": "decapsulation" } ] })";
  return untidy_json(dice, dice.flip() ? set : R"([ { "acvVersion": "1.0" }, )" + set + " ]");
}

std::vector<Record> read_acvp(const std::string& text) {
  return records_of(parse_acvp(JsonFile(file_of(text)), nullptr).at(0));
}

TEST_CASE("an .rsp file gives the same records however it is laid out", "[properties]") {
  for_each_seed([](Dice& dice) {
    const std::vector<Record> records = draw_decapsulations(dice);
    REQUIRE(read_rsp(untidy_rsp(dice, records)) == records);
  });
}

TEST_CASE("an .rsp file cut after its first record is refused, or gives only whole ones",
          "[properties]") {
  for_each_seed([](Dice& dice) {
    const std::vector<Record> records = draw_decapsulations(dice);
    Dice same = dice;
    const size_t first_end = untidy_rsp(same, {records.front()}).size();
    const std::string text = untidy_rsp(dice, records);
    for (int cut = 0; cut < 10; ++cut) {
      refused_line(text.substr(0, first_end + dice.below(text.size() - first_end)),
                   [&](const std::string& part) {
                     const std::vector<Record> read = read_rsp(part);
                     REQUIRE(std::ranges::equal(read, std::span(records).first(read.size())));
                   });
    }
  });
}

TEST_CASE("an ACVP file gives the same cases however it is laid out", "[properties]") {
  for_each_seed([](Dice& dice) {
    const std::vector<Record> records = draw_decapsulations(dice);
    REQUIRE(read_acvp(untidy_acvp(dice, records)) == records);
  });
}

TEST_CASE("an odd hex digit is blamed on its own line", "[properties]") {
  for_each_seed([](Dice& dice) {
    std::vector<Record> records = draw_decapsulations(dice);
    records[dice.below(records.size())][field::ct] = {0x12, 0x34, 0x56, 0x78, 0x90};
    const auto check = [](std::string text, auto read) {
      const size_t at = text.find("1234567890");
      text.erase(at, 1);
      REQUIRE(refused_line(text, read) == line_of(text, at));
    };
    check(untidy_rsp(dice, records), read_rsp);
    check(untidy_acvp(dice, records), read_acvp);
  });
}

Request read_config_text(const std::string& text) { return parse_config(file_of(text)); }

/// Sweeps that each give one batch, as a value or as a list.
std::string untidy_config(Dice& dice, const std::vector<size_t>& batches) {
  std::string sweeps;
  for (const size_t batch : batches) {
    const std::string value =
        fmt::format(fmt::runtime(dice.one_of({"{}", "{}.0", "\"{}\""})), batch);
    sweeps += fmt::format(R"({} {{ "{}":{} }})", sweeps.empty() ? "" : ",", dice.any_case("batch"),
                          dice.flip() ? value : "[ " + value + " ]");
  }
  return untidy_json(dice,
                     fmt::format(R"( {{ "scheme": "{}", "sweeps": [{} ] }} )",
                                 dice.any_case(dice.one_of({"ml-kem-512", "mlkem5*"})), sweeps));
}

TEST_CASE("a config selects what the flags would, however it is written", "[properties]") {
  for_each_seed([](Dice& dice) {
    const std::vector<size_t> batches{1 + dice.below(99), 1 + dice.below(1 << 30)};
    const Request request = read_config_text(untidy_config(dice, batches));
    REQUIRE(request.selections.size() == batches.size());
    for (size_t i = 0; i < batches.size(); ++i) {
      const Flags flags{{"scheme", "ml-kem-512"}, {"batch", std::to_string(batches[i])}};
      const Selection expected = make_request(std::nullopt, flags).selections.front();
      REQUIRE(request.selections[i].names == expected.names);
      REQUIRE(request.selections[i].amounts == expected.amounts);
    }
  });
}

TEST_CASE("a bad value among like keys is blamed on its own key's line", "[properties]") {
  for_each_seed([](Dice& dice) {
    std::vector<size_t> batches(5, 7);
    batches[dice.below(batches.size())] = 99'999'999'999'999;
    const std::string text = untidy_config(dice, batches);
    const size_t key_end = text.rfind("\":", text.find("999"));
    REQUIRE(refused_line(text, read_config_text) == line_of(text, key_end));
  });
}

TEST_CASE("a damaged file is read, or refused with its name and a line", "[properties]") {
  size_t refusals = 0;
  for_each_seed([&](Dice& dice) {
    const std::vector<Record> records = draw_decapsulations(dice);
    refusals += refused_line(dice.damaged(untidy_rsp(dice, records)), read_rsp) > 0 ? 1 : 0;
    refusals += refused_line(dice.damaged(untidy_acvp(dice, records)), read_acvp) > 0 ? 1 : 0;
    refusals +=
        refused_line(dice.damaged(untidy_config(dice, {1, 2})), read_config_text) > 0 ? 1 : 0;
  });
  CHECK(refusals > 450);
}

TEST_CASE("a range holds just the numbers between its ends that its steps reach", "[properties]") {
  for_each_seed([](Dice& dice) {
    const size_t first = 1 + dice.below(50);
    const size_t last = first + dice.below(500);
    const size_t step = 2 + dice.below(20);
    const bool per_sm = dice.flip();
    const bool multiplies = dice.flip();
    std::vector<Amount> expected;
    for (size_t number = first; number <= last; ++number) {
      size_t rest = number;
      while (rest > first && rest % step == 0) {
        rest /= step;
      }
      if (multiplies ? rest == first : (number - first) % step == 0) {
        expected.push_back({number, per_sm});
      }
    }
    const char* unit = per_sm ? "sm" : "";
    const std::string text =
        fmt::format("{}{} : {}{}:{}{}", first, unit, last, unit, multiplies ? "x" : "", step);
    CAPTURE(text);
    REQUIRE(parse_amounts(dice.any_case(text), true) == expected);
  });
}

TEST_CASE("shards hold each configuration once, and differ by one at most", "[properties]") {
  for_each_seed([](Dice& dice) {
    std::vector<size_t> plan(dice.below(200));
    std::iota(plan.begin(), plan.end(), 0);
    const size_t count = 1 + dice.below(30);
    std::vector<size_t> dealt;
    for (size_t index = 0; index < count; ++index) {
      const std::vector<size_t> part = Shard{index, count}.take(plan);
      REQUIRE(part.size() - plan.size() / count <= 1);
      dealt.insert(dealt.end(), part.begin(), part.end());
    }
    std::ranges::sort(dealt);
    REQUIRE(dealt == plan);
  });
}

}  // namespace
}  // namespace pqbench
