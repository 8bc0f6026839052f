// Implicit rejection in Saber, FrodoKEM and LAC, which their known-answer files never reach.
#include "base/text.hpp"
#include "schemes/common/reference/workloads.hpp"
#include "tests/harness/devices.hpp"

namespace pqbench {
namespace {

TEST_CASE("the first known answer with its first bit flipped gets the authors' rejection key") {
  // The keys' first 8 bytes, as the authors' reference code gives them.
  for (const auto& [scheme, key] :
       {std::pair{"saber", "3158EAA761FD6C5E"},
        std::pair{"efrodokem-640-shake", "E81FD430A1B0FE68"},
        std::pair{"frodokem-640-shake", "B1B3E91B22BBE36F"},
        std::pair{"lac-128", "B861CA854EC72A48"}, std::pair{"lac-192", "D0A3B6B22577A3C4"},
        std::pair{"lac-256", "B98CA2951D748AC3"}}) {
    Record record = make_known_answers(scheme).records.front();
    record[field::ct].front() ^= 1;
    record[field::ss] = expected_outputs(find_workload(scheme, "decaps"), record)[field::ss];
    REQUIRE(to_hex(record[field::ss]).starts_with(key));
    test::require_all_pass({{"scheme", scheme}, {"op", "decaps"}}, std::array{record});
  }
}

TEST_CASE("a change to any part of a ciphertext is rejected, and leaves its neighbour alone") {
  for (const char* scheme : {"lightsaber", "firesaber", "frodokem-640-aes", "lac-128"}) {
    const Workload& decaps = find_workload(scheme, "decaps");
    Record honest = decaps.oracle.make_input(5, 0);
    std::vector<Record> records{honest};
    const size_t bytes = honest[field::ct].size();
    // The rounded vector, the message's carrier, and the last byte: FrodoKEM's salt.
    for (const size_t byte : {bytes / 2, bytes - 40, bytes - 1}) {
      Record& altered = records.emplace_back(honest);
      altered[field::ct][byte] ^= 1;
      altered[field::ss] = expected_outputs(decaps, altered)[field::ss];
      REQUIRE(altered[field::ss] != honest[field::ss]);
    }
    test::require_all_pass({{"scheme", scheme}, {"op", "decaps"}, {"keys", "distinct"}}, records);
  }
}

}  // namespace
}  // namespace pqbench
