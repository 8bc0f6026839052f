// The config reader and the range syntax, on inputs drawn from fixed seeds.
#include "tests/properties.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <numeric>

#include "base/errors.hpp"
#include "harness/select/config.hpp"
#include "harness/select/shard.hpp"

namespace pqbench {
namespace {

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

TEST_CASE("a damaged config is read, or refused with its name and a line", "[properties]") {
  size_t refusals = 0;
  for_each_seed([&](Dice& dice) {
    refusals +=
        refused_line(dice.damaged(untidy_config(dice, {1, 2})), read_config_text) > 0 ? 1 : 0;
  });
  CHECK(refusals > 150);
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
