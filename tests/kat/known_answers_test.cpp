#include "kat/known_answers.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>

#include "base/text.hpp"
#include "kat/drbg.hpp"
#include "schemes/common/reference/workloads.hpp"
#include "schemes/signature_fields.hpp"

namespace pqbench {
namespace {

TEST_CASE("every scheme's reference gives its published digest", "[kat]") {
  std::vector<std::string> schemes = kem_schemes();
  std::ranges::copy(signature_schemes(), std::back_inserter(schemes));
  REQUIRE(schemes.size() >= 31);
  for (const std::string& scheme : schemes) {
    CAPTURE(scheme);
    CHECK(make_known_answers(scheme).match_published_digest);
  }
}

TEST_CASE("one changed bit, or another scheme's name, loses the digest", "[kat]") {
  std::vector<Record> records = make_known_answers("kyber-512").records;
  CHECK_FALSE(matches_published_digest("ml-kem-512", records));
  CHECK_FALSE(matches_published_digest("no-such-scheme", records));
  records.back()[field::ss].back() ^= 1;
  CHECK_FALSE(matches_published_digest("kyber-512", records));
}

TEST_CASE("a signature's digest covers its message and its signature", "[kat]") {
  const std::vector<Record> records = make_known_answers("ml-dsa-44").records;
  for (const char* name : {field::message, field::signature}) {
    std::vector<Record> changed = records;
    changed.back().at(name).back() ^= 1;
    CHECK_FALSE(matches_published_digest("ml-dsa-44", changed));
  }
  const Record verdict = expected_outputs(find_workload("ml-dsa-44", "verify"), records.back());
  CHECK(verdict.at(field::verify_status) == records.back().at(field::verify_status));
}

TEST_CASE("two draws from NIST's generator differ from one of their joint length", "[kat]") {
  const Bytes seed = make_known_answers("kyber-512").records.front()[seed_field];
  CHECK(to_hex(seed).starts_with("061550234D158C5E"));
  Drbg twice(seed);
  CHECK(to_hex(twice.draw(32)).starts_with("7C9935A0B07694AA"));
  CHECK(to_hex(twice.draw(32)).starts_with("8626ED79D4511408"));
  CHECK(to_hex(Drbg(seed).draw(64)).substr(64).starts_with("B505D7CFAD1B4974"));
}

TEST_CASE("Keccak counts are the fewest that each scheme needs", "[kat]") {
  const auto counts = [](const char* scheme) {
    std::vector<unsigned> permutations;
    for (const char* op : {"keygen", "encaps", "decaps"}) {
      permutations.push_back(*find_workload(scheme, op).oracle.cost.keccak_permutations);
    }
    return permutations;
  };
  CHECK(counts("ml-kem-512") == std::vector<unsigned>{27, 26, 26});
  CHECK(counts("ml-kem-768") == std::vector<unsigned>{43, 44, 44});
  CHECK(counts("ml-kem-1024") == std::vector<unsigned>{69, 70, 70});
  CHECK(counts("saber") == std::vector<unsigned>{37, 48, 39});
}

}  // namespace
}  // namespace pqbench
