// The readers of vector files, on untidy and damaged inputs drawn from fixed seeds.
#include <fmt/format.h>

#include "kat/files/acvp.hpp"
#include "kat/files/records.hpp"
#include "tests/properties.hpp"

namespace pqbench {
namespace {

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
  return records_of(parse_records(file_of(text)).front());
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
  const JsonFile file(file_of(text));
  const std::vector<VectorSet> sets = find_vector_sets(file);
  if (sets.empty() || sets.front().part == VectorSet::Part::other_scheme) {
    file.fail(file.root(), "it has no set for ML-KEM");
  }
  return records_of(parse_acvp(sets.front(), nullptr).suites.at(0));
}

TEST_CASE("an .rsp file gives the same records however it is laid out", "[kat][properties]") {
  for_each_seed([](Dice& dice) {
    const std::vector<Record> records = draw_decapsulations(dice);
    REQUIRE(read_rsp(untidy_rsp(dice, records)) == records);
  });
}

TEST_CASE("an .rsp file cut after its first record is refused, or gives only whole ones",
          "[kat][properties]") {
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

TEST_CASE("an ACVP file gives the same cases however it is laid out", "[kat][properties]") {
  for_each_seed([](Dice& dice) {
    const std::vector<Record> records = draw_decapsulations(dice);
    REQUIRE(read_acvp(untidy_acvp(dice, records)) == records);
  });
}

TEST_CASE("an odd hex digit is blamed on its own line", "[kat][properties]") {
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

TEST_CASE("a damaged vector file is read, or refused with its name and a line",
          "[kat][properties]") {
  size_t refusals = 0;
  for_each_seed([&](Dice& dice) {
    const std::vector<Record> records = draw_decapsulations(dice);
    refusals += refused_line(dice.damaged(untidy_rsp(dice, records)), read_rsp) > 0 ? 1 : 0;
    refusals += refused_line(dice.damaged(untidy_acvp(dice, records)), read_acvp) > 0 ? 1 : 0;
  });
  CHECK(refusals > 300);
}

}  // namespace
}  // namespace pqbench
