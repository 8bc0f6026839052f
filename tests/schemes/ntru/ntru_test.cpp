// What NTRU's known-answer files never reach.
#include <numeric>

#include "base/text.hpp"
#include "kernels/product/tensortru/passes.hpp"
#include "schemes/common/reference/workloads.hpp"
#include "schemes/ntru/reference/kem.hpp"
#include "tests/harness/devices.hpp"

namespace pqbench::ntru {
namespace {

/// A flipped bit, set padding, an m of the wrong weight, and an r that is not ternary.
std::vector<Record> altered_first_answers(const Params& params) {
  std::vector<Record> records(4, make_known_answers(params.name).records.front());
  records[0][field::ct].front() ^= 1;
  records[1][field::ct].back() ^= 0x80;
  auto light = reference::sample_plaintext(params, records[0][field::encaps_coins]);
  auto large = light;
  *std::ranges::find(light.m, 1) = 0;
  *std::ranges::find(light.m, -1) = 0;
  large.r[0] = 2;
  reference::encrypt(params, records[2][field::pk], light, records[2][field::ct]);
  reference::encrypt(params, records[3][field::pk], large, records[3][field::ct]);
  for (Record& record : records) {
    record[field::ss] = expected_outputs(find_workload(params.name, "decaps"), record)[field::ss];
  }
  return records;
}

TEST_CASE("each condition for rejection, alone, gives the authors' key", "[ntru]") {
  // The keys' first 8 bytes, as the authors' reference code gives them. HRSS accepts the third.
  const std::map<size_t, std::vector<std::string>> keys{
      {0, {"4ACFF636F3F65AC3", "9F631536ED398593", "E23B35768E2441ED", "F4ADD08E5A5A2FDD"}},
      {3, {"161E22910586297C", "2E797D67A2323463", "26BE856568AFCB8B", "B09709CD0C26FE5A"}}};
  for (const auto& [set, expected] : keys) {
    const std::vector<Record> records = altered_first_answers(parameter_sets[set]);
    for (size_t i = 0; i < records.size(); ++i) {
      CHECK(to_hex(records[i].at(field::ss)).substr(0, 16) == expected[i]);
    }
    test::require_all_pass({{"scheme", parameter_sets[set].name}, {"op", "decaps"}}, records);
  }
}

TEST_CASE("the sort takes keys that are all equal, or extreme, or already in order", "[ntru]") {
  for (const Params& params : std::span(parameter_sets).first(3)) {
    Record record = find_workload(params.name, "encaps").oracle.make_input(0, 0);
    std::vector<Record> records;
    for (const int byte : {0x00, 0xFF, 0x55, 0xAA}) {
      std::ranges::fill(record[field::encaps_coins], byte);
      records.push_back(record);
    }
    std::iota(record[field::encaps_coins].begin(), record[field::encaps_coins].end(), 0);
    records.push_back(record);
    test::require_all_pass(
        {{"scheme", params.name}, {"op", "encaps"}, {"method", "tensor"}, {"keys", "distinct"}},
        records);
  }
}

TEST_CASE("TensorTRU cuts into limbs just the products that FP16 or FP32 would round", "[ntru]") {
  using tensortru::Limb;
  using tensortru::Passes;
  constexpr ProductForm hps509 = parameter_sets[0].ring();
  CHECK_FALSE(is_exact(hps509, Limb::whole(hps509.q), Limb::whole(hps509.q)));
  STATIC_CHECK(Passes(hps509, Operands::full_by_full).count() == 3);
  STATIC_CHECK(Passes(hps509, Operands::full_by_small).count() == 1);
  STATIC_CHECK(Passes(parameter_sets[2].ring(), Operands::full_by_small).count() == 1);
  STATIC_CHECK(Passes(parameter_sets[3].ring(), Operands::full_by_small).count() == 2);
}

}  // namespace
}  // namespace pqbench::ntru
