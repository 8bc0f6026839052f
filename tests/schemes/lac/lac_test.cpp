// LAC's code by itself: its known answers hold no codeword with two errors.
#include "base/text.hpp"
#include "schemes/common/reference/symmetric.hpp"
#include "schemes/common/reference/workloads.hpp"
#include "schemes/lac/reference/bch.hpp"
#include "tests/harness/devices.hpp"

namespace pqbench::lac {
namespace {

TEST_CASE("the first known answer's message gets the authors' parity", "[lac]") {
  const Bytes m = make_known_answers("lac-128").records.front()[field::encaps_coins];
  CHECK(to_hex(reference::bch_encode(parameter_sets[0], m)) ==
        to_hex(m) + "49154E6FA4CA1D28989E28F21A2084BFD48E0000");
  CHECK(to_hex(reference::bch_encode(parameter_sets[1], m)) ==
        to_hex(m) + "0791C0E9DC09E4C979000000");
}

TEST_CASE("up to t errors are corrected, in bursts or spread, from every bit", "[lac]") {
  for (const Params& params : std::span(parameter_sets).first(2)) {
    std::vector<Record> records;
    for (unsigned first = 0; first < params.code_bits(); ++first) {
      const Bytes message = seeded_bytes(0, "message", first, seed_bytes);
      // Both gaps are prime to the length, so no bit is flipped twice.
      for (const auto& [errors, gap] :
           {std::pair{params.t, 1U}, {params.t, 37U}, {first % params.t, 37U}}) {
        Bytes received = reference::bch_encode(params, message);
        for (unsigned i = 0; i < errors; ++i) {
          const unsigned bit = (first + gap * i) % params.code_bits();
          received[bit / 8] ^= 1 << bit % 8;
        }
        REQUIRE(reference::bch_decode(params, received) == message);
        records.push_back({{field::input, received}, {field::output, message}});
      }
    }
    test::require_all_pass({{"scheme", params.name}, {"op", "bch-decode"}}, records);
  }
}

}  // namespace
}  // namespace pqbench::lac
