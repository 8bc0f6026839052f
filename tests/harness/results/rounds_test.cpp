#include "harness/results/rounds.hpp"

#include <catch2/catch_test_macros.hpp>

namespace pqbench {
namespace {

/// Of a batch of 1,000 whose samples all take a millisecond, so a million items a second.
Json row_of(std::vector<Measurement> measurements, Flags flags = {}) {
  flags.insert({{"scheme", "saber"}, {"op", "keygen"}, {"batch", "1000"}});
  const Request request = make_request(std::nullopt, flags);
  const Configuration configuration = expand(request, Backend::cpu, Omitted::defaults).front();
  Rounds rounds;
  for (Measurement& measurement : measurements) {
    while (measurement.status == Status::ok && measurement.samples.count() < 10) {
      measurement.samples.add(1e6);
    }
    rounds.add(make_round(configuration, request.settings, measurement));
  }
  return rounds.row(request.settings);
}

TEST_CASE("a rate far past its limit is doubted, even where the limit is not shown", "[rounds]") {
  CHECK(row_of({{.limit = Limit{0.9e6, "keccak"}}})["doubts"].empty());
  CHECK(row_of({{.limit = Limit{0.5e6, "keccak"}}})["doubts"] == Json{"past-limit"});
  const Json loose = row_of({{.limit = Limit{0.5e6, "keccak", /*is_loose=*/true}}});
  CHECK(loose["limit_ops_per_s"].is_null());
  CHECK(loose["doubts"] == Json{"past-limit"});
}

TEST_CASE("signing is doubted unless its batch holds a whole pool", "[rounds]") {
  const auto doubts = [](const char* op, const char* batch, const char* pool) {
    return row_of(
        {Measurement{}},
        {{"scheme", "ml-dsa-44"}, {"op", op}, {"batch", batch}, {"pool", pool}})["doubts"];
  };
  CHECK(doubts("sign", "1021", "all").empty());
  CHECK(doubts("sign", "1020", "all") == Json{"few-inputs"});
  CHECK(doubts("sign", "64k", "7") == Json{"few-inputs"});
  CHECK(doubts("verify", "1", "all").empty());
}

TEST_CASE("one throttled round marks the row", "[rounds]") {
  const Json row = row_of({{.throttled = false}, {.throttled = true}, {.throttled = false}});
  CHECK(row["doubts"] == Json{"throttled"});
  CHECK(row["samples"] == 30);
  CHECK(row["rounds"] == 3);
}

TEST_CASE("a wrong output in a later round takes away the rate", "[rounds]") {
  const Json row = row_of({{.kat_passed = true}, {.status = Status::incorrect, .reason = "why"}});
  CHECK(row["status"] == "incorrect");
  CHECK(row["kat"] == "passed");
  CHECK(row["ops_per_s"].is_null());
}

}  // namespace
}  // namespace pqbench
