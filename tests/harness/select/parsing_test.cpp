#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/errors.hpp"
#include "base/names.hpp"
#include "harness/select/numbers.hpp"
#include "runtime/cuda/advice.hpp"

namespace pqbench {
namespace {

using Catch::Matchers::ContainsSubstring;

std::string expanded(std::string_view range) {
  std::string text;
  for (const Amount& amount : parse_amounts(range, true)) {
    text += (text.empty() ? "" : " ") + amount.text();
  }
  return text;
}

TEST_CASE("ranges include both ends", "[numbers]") {
  CHECK(expanded("7") == "7");
  CHECK(expanded("3:5") == "3 4 5");
  CHECK(expanded("68:272:68") == "68 136 204 272");
  CHECK(expanded("64:5000:x4") == "64 256 1024 4096");
  CHECK(expanded("1sm:8SM:x2") == "1sm 2sm 4sm 8sm");
  CHECK(expanded("Auto") == "auto");
}

TEST_CASE("a number takes a binary suffix, an exponent or a power", "[numbers]") {
  CHECK(expanded("1k") == "1024");
  CHECK(expanded("64K") == "65536");
  CHECK(expanded("1.5M") == "1572864");
  CHECK(expanded("1g") == "1073741824");
  CHECK(expanded("1e6") == "1000000");
  CHECK(expanded("2.5E+3") == "2500");
  CHECK(expanded("2^16") == "65536");
  CHECK(expanded("1k:2^14:x2^2") == "1024 4096 16384");
  CHECK(expanded("1k:3k:1k") == "1024 2048 3072");
  CHECK(expanded("2^3sm") == "8sm");
  CHECK(parse_whole_number("9007199254740993e1", 0, UINT64_MAX) == 90071992547409930);
}

TEST_CASE("a number that is not whole, or overflows, is refused", "[numbers]") {
  for (const char* text : {"k", "1kk", "1kb", "0.3k", "1.000", "1.2.5k", "1e", "e3", "1e-3",
                           "1.25e1", "1e20", "2^64", "2^", "^2", "2^2^2", "17179869184G"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(parse_whole_number(text, 0, UINT64_MAX), UsageError);
  }
}

TEST_CASE("a range that is empty, endless or malformed is refused", "[numbers]") {
  for (const char* text :
       {"", "0", "-1", "1.5", "x", "sm", "5:1", "1:5:0", "1:5:x1", "1::2", "1:2:3:4", "1sm:8",
        "1:8:2sm", "1:9999999999", "99999999999999999999", "*"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(parse_amounts(text, true), UsageError);
  }
  CHECK_THROWS_AS(parse_amounts("2sm", false), UsageError);
}

TEST_CASE("names ignore case and punctuation, and take globs", "[names]") {
  for (const char* pattern :
       {"ML-KEM-768", "mlkem768", "ml_kem_768", "ml-kem-*", "*768", "ml-kem-7??"}) {
    CHECK(name_matches(pattern, "ml-kem-768"));
  }
  for (const char* pattern : {"", "ml-kem", "kyber-*", "ml-kem-7680"}) {
    CHECK_FALSE(name_matches(pattern, "ml-kem-768"));
  }
}

TEST_CASE("an unknown name gets the nearest, or else all", "[names]") {
  const std::vector<std::string> known{"keygen", "encaps", "decaps"};
  CHECK(unknown_name_message("op", "keygn", known) == "unknown op 'keygn'; did you mean keygen?");
  CHECK_THAT(unknown_name_message("op", "sign", known),
             ContainsSubstring("keygen, encaps, decaps"));
}

TEST_CASE("a GPU that does not fit the build is told both sides and the mend", "[advice]") {
  CHECK_THAT(wrong_architecture_advice("Tesla T4", 75, "sm_90 compute_80"),
             ContainsSubstring("Tesla T4 is sm_75") && ContainsSubstring("sm_90 compute_80") &&
                 ContainsSubstring("-DCMAKE_CUDA_ARCHITECTURES=75"));
  CHECK_THAT(old_driver_advice(12040, 13000), ContainsSubstring("CUDA 12.4") &&
                                                  ContainsSubstring("CUDA 13.0") &&
                                                  ContainsSubstring("update the driver"));
}

}  // namespace
}  // namespace pqbench
