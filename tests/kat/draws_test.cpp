// Finding how a file's maker called NIST's generator.
#include <sstream>

#include "kat/drbg.hpp"
#include "kat/fit/agreement.hpp"
#include "kat/fit/candidates.hpp"
#include "kat/fit/misfit.hpp"
#include "tests/properties.hpp"

namespace pqbench {
namespace {

/// `calls` is such as "zd m": a word for each call, or "!" to seed the generator again.
Case make_case(const Bytes& seed, const std::string& calls, const char* key_scheme,
               const char* scheme) {
  std::map<char, Bytes> parts;
  Drbg generator(seed);
  std::istringstream words(calls);
  for (std::string call; words >> call;) {
    if (call == "!") {
      generator = Drbg(seed);
      continue;
    }
    const Bytes drawn = generator.draw(32 * call.size());
    for (size_t i = 0; i < call.size(); ++i) {
      parts[call[i]].assign(drawn.data() + 32 * i, drawn.data() + 32 * (i + 1));
    }
  }
  parts['d'].insert(parts['d'].end(), parts['z'].begin(), parts['z'].end());
  Record record{{field::keygen_coins, parts['d']}, {field::encaps_coins, parts['m']}};
  record.merge(expected_outputs(find_workload(key_scheme, "keygen"), record));
  record.merge(expected_outputs(find_workload(scheme, "encaps"), record));
  Case entry{.label = calls, .fields = {{file_field::seed, seed}}};
  for (const char* name : {field::pk, field::sk, field::ct, field::ss}) {
    entry.fields[name] = record.at(name);
  }
  return entry;
}

Suite make_suite(const std::vector<std::string>& calls, const char* key_scheme = "ml-kem-512",
                 const char* scheme = "ml-kem-512") {
  Dice dice(1);
  Suite suite{.file = "f"};
  for (const std::string& way : calls) {
    suite.cases.push_back(make_case(dice.bytes(Drbg::seed_bytes), way, key_scheme, scheme));
  }
  return suite;
}

Reading reading_of(const Suite& suite) {
  return *choose_reading(suite, {"ml-kem-512", "kyber-512"});
}

bool agrees(const Case& entry, const Reading& reading) {
  return measure_agreement({&entry}, reading).values.is_full();
}

TEST_CASE("every order and grouping of d, z and m is found, with its scheme", "[kat]") {
  std::vector<std::string> ways{"dz ! m", "d z ! m", "zd ! m", "z d ! m"};
  std::string order = "dmz";
  do {
    ways.insert(ways.end(), {order,
                             {order[0], ' ', order[1], order[2]},
                             {order[0], order[1], ' ', order[2]},
                             {order[0], ' ', order[1], ' ', order[2]}});
  } while (std::ranges::next_permutation(order).found);
  for (const char* scheme : {"ml-kem-512", "kyber-512"}) {
    std::set<std::string> descriptions;
    for (const std::string& way : ways) {
      CAPTURE(scheme, way);
      const Suite suite = make_suite({way}, scheme, scheme);
      const Reading reading = reading_of(suite);
      REQUIRE(reading.scheme == scheme);
      REQUIRE(agrees(suite.cases.front(), reading));
      descriptions.insert(reading.draws->describe());
    }
    CHECK(descriptions.size() == ways.size());
  }
}

TEST_CASE("each scheme's own way is tried first", "[kat]") {
  CHECK(ways_to_draw("ml-kem-768").front().describe() == "d || z (64 bytes), then m (32 bytes)");
  CHECK(ways_to_draw("kyber-768").front().describe() ==
        "d (32 bytes), then z (32 bytes), then m (32 bytes)");
}

TEST_CASE("a record that was drawn in another way than the rest is wrong", "[kat]") {
  const Suite suite = make_suite({"dz m", "z d m", "z d m"});
  const Reading reading = reading_of(suite);
  CHECK_FALSE(agrees(suite.cases[0], reading));
  CHECK(agrees(suite.cases[1], reading));
}

TEST_CASE("the draft is named however it was drawn, but only if every record fits it", "[kat]") {
  Suite suite = make_suite(std::vector<std::string>(10, "z d m"), "kyber-512");
  const auto names_draft = [&] {
    return explain_misfit(suite, "ml-kem-512").value_or("").find("2023") != std::string::npos;
  };
  CHECK(names_draft());
  suite.cases.back().fields[field::ss][0] ^= 1;
  CHECK_FALSE(names_draft());
}

}  // namespace
}  // namespace pqbench
