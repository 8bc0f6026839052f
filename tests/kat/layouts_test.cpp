// Random records, written in every layout as people save files, and read back.
#include <fmt/format.h>

#include "kat/files/lines.hpp"
#include "kat/files/records.hpp"
#include "kat/files/vocabulary.hpp"
#include "kat/sizes.hpp"
#include "tests/properties.hpp"

namespace pqbench {
namespace {

/// A layout is a record's lines. `$field` stands for its value, `$set` for the parameter set, `$n`
/// for its number, and `$yes/no` for its verdict.
struct Layout {
  const char* source;
  std::vector<std::string> heading;
  std::vector<std::string> lines;
};

const std::vector<Layout>& layouts() {
  static const std::vector<Layout> all{
      {"NIST",
       {"# $set"},
       {"count = $n", "seed = $seed", "pk = $pk", "sk = $sk", "ct = $ct", "ss = $ss"}},
      {"aws-lc",
       {},
       {"count = $n", "keypair_coins = $keygen_coins", "pk = $pk", "sk = $sk",
        "encap_coins = $encaps_coins", "ct = $ct", "ss = $ss"}},
      {"BoringSSL's keygen", {}, {"seed: $seed", "public_key: $pk", "private_key: $sk"}},
      {"BoringSSL's encaps",
       {},
       {"entropy: $coins", "public_key = $pk", "result: $pass/fail", "ciphertext: $ct",
        "shared_secret: $ss"}},
      {"BoringSSL's decaps", {"[dk: $sk]"}, {"c: $ct", "k: $ss"}},
      {"Wycheproof",
       {"[parameterSet = $set]"},
       {"# tcId = $n", "K = $ss", "c = $ct", "ek = $pk", "result = $valid/invalid", "seed = $seed",
        "flags = Strcmp"}},
      {"Botan", {"[$set]"}, {"Z = $z", "D = $d", "EK = $pk", "DK = $sk"}},
      {"Bouncy Castle",
       {"# $set"},
       {"count = $n", "random = $coins", "pk = $pk", "sk = $sk", "ct = $ct", "ss = $ss"}},
      {"Bouncy Castle's ACVP",
       {},
       {"vsId = 7", "algorithm = ML-KEM", "mode = encapDecap", "parameterSet = $set",
        "function = decapsulation", "dk = $sk", "tcId = $n", "c = $ct", "k = $ss"}},
      {"Go",
       {},
       {"d = $d", "z = $z", "ek = $pk", "dk = $sk", "m = $encaps_coins", "K = $ss", "c = $ct"}},
      {"key checks", {"[$set]"}, {"pk = $pk", "testPassed = $true/false"}}};
  return all;
}

class Writer {
 public:
  Writer(Dice& dice, const Layout& layout) : dice_(dice), layout_(layout) {
    text_ = dice.byte_order_mark() +
            dice.one_of({"", "Known answers", "Made by: a script, at 12:00", "// Title", "====="}) +
            end_;
  }

  void add_section(const std::string& scheme) {
    Case shared{.label = ""};
    add_lines(layout_.heading, scheme, 0, shared);
    for (size_t number = 0, count = 1 + dice_.below(3); number < count; ++number) {
      Case entry = shared;
      add_lines(layout_.lines, scheme, number, entry);
      cases_.push_back(entry);
    }
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::vector<Case>& cases() const { return cases_; }

 private:
  void add_lines(const std::vector<std::string>& lines, const std::string& scheme, size_t number,
                 Case& entry) {
    for (std::string line : lines) {
      if (const size_t start = line.find('$'); start != std::string::npos) {
        const size_t length = std::min(line.find(']'), line.size()) - start;
        line.replace(start, length,
                     fill(line.substr(start + 1, length - 1), scheme, number, entry));
      }
      text_ +=
          dice_.one_of({"", " ", "\t"}) + dice_.any_case(line) + dice_.one_of({"", " "}) + end_;
      text_ += dice_.below(4) < spacing_ ? end_ : "";
    }
    // Blank lines fall anywhere, but they do not leave the one between records.
    text_ += spacing_ > 0 || dice_.flip() ? end_ + end_ : "";
  }

  std::string fill(const std::string& name, const std::string& scheme, size_t number, Case& entry) {
    if (name == "set") {
      return scheme;
    }
    if (name == "n") {
      return std::to_string(number);
    }
    if (const size_t slash = name.find('/'); slash != std::string::npos) {
      entry.is_valid = number == 0 || dice_.flip();
      return *entry.is_valid ? name.substr(0, slash) : name.substr(slash + 1);
    }
    const auto& sizes = sizes_of(scheme).bytes;
    return to_hex(entry.fields[name] = dice_.bytes(sizes.contains(name) ? sizes.at(name) : 32));
  }

  Dice& dice_;
  const Layout& layout_;
  std::string end_ = dice_.one_of({"\n", "\r\n", "\r"});
  size_t spacing_ = dice_.below(5);
  std::string text_;
  std::vector<Case> cases_;
};

TEST_CASE("records of two parameter sets are read back from every layout", "[kat][properties]") {
  for (const Layout& layout : layouts()) {
    for (unsigned seed = 0; seed < 40; ++seed) {
      CAPTURE(layout.source, seed);
      Dice dice(seed);
      Writer writer(dice, layout);
      writer.add_section("ml-kem-512");
      writer.add_section("ml-kem-768");
      const std::vector<Suite> suites = parse_records(file_of(writer.text()));
      REQUIRE(suites.size() == 2);
      std::vector<Case> read = suites[0].cases;
      read.insert(read.end(), suites[1].cases.begin(), suites[1].cases.end());
      REQUIRE(std::ranges::equal(read, writer.cases(), {}, &Case::fields, &Case::fields));
      REQUIRE(std::ranges::equal(read, writer.cases(), {}, &Case::is_valid, &Case::is_valid));
      REQUIRE(survey(file_of(writer.text()).text).holds_vectors);
    }
  }
}

TEST_CASE("a list of bare keys is read back as keys to refuse", "[kat][properties]") {
  for_each_seed([](Dice& dice) {
    const std::vector<Bytes> keys{dice.bytes(800), dice.bytes(800)};
    std::string text = dice.byte_order_mark() + dice.one_of({"", "Bad keys\n", "# ek\r\n"});
    for (const Bytes& key : keys) {
      text += dice.any_case(to_hex(key)) + dice.one_of({"\n", "\r\n", "\n\n"});
    }
    const std::vector<Case> read = parse_records(file_of(text)).at(0).cases;
    REQUIRE(std::ranges::all_of(read, &Case::expects_refusal));
    REQUIRE(std::ranges::equal(read, keys, {},
                               [](const Case& entry) { return entry.fields.at(field::pk); }));
  });
}

TEST_CASE("signature records go through the same reader, with their own meanings", "[kat]") {
  const std::string sm(32, 'A');
  const Suite suite =
      parse_records(file_of(fmt::format("count = 0\nmlen = 1\nmsg = 01\npk = 02\nsm = {0}\n"
                                        "count = 1\nmlen = 2\nmsg = 0304\npk = 05\nsm = {0}00\n",
                                        sm)))
          .at(0);
  CHECK(suite.family == Family::signature);
  CHECK(suite.annotations == std::set<std::string>{"mlen"});
  CHECK(suite.cases.at(1).fields == Record{{"message", {3, 4}},
                                           {field::pk, {5}},
                                           {file_field::signed_message, from_hex(sm + "00")}});
}

TEST_CASE("no name in the vocabulary is hidden by another", "[kat]") {
  for (const Term& term : vocabulary()) {
    for (const std::string_view name : term.names) {
      CAPTURE(name);
      CHECK(look_up(name, term.family.value_or(Family::kem)) == &term);
      CHECK(look_up(name, term.family.value_or(Family::signature)) == &term);
    }
  }
}

}  // namespace
}  // namespace pqbench
