#include "schemes/mlkem/params.hpp"
#include "schemes/mlkem/reference/ring.hpp"
#include "tests/harness/devices.hpp"

namespace pqbench {
namespace {

using mlkem::reference::n;
using mlkem::reference::Poly;
using mlkem::reference::q;

/// For each output, the inputs that push its sum furthest: `most` where the input's weight in that
/// output is positive and `least` where it is negative, or the reverse. Tensor methods also sum the
/// weights' low bytes, so their signs are followed too.
std::vector<Record> worst_inputs(Poly (*transform)(const Poly&), int least, int most,
                                 size_t bytes) {
  std::vector<Poly> weights(n);
  for (unsigned input = 0; input < n; ++input) {
    Poly unit{};
    unit[input] = 1;
    weights[input] = transform(unit);
  }
  std::vector<Record> records;
  for (unsigned output = 0; output < n; output += 2) {
    for (unsigned pattern = 0; pattern < 4; ++pattern) {
      Bytes& poly = records.emplace_back()[field::input];
      for (unsigned input = 0; input < n; ++input) {
        const int centred = static_cast<int>((weights[input & ~1U][output] + q / 2) % q - q / 2);
        const int weight = pattern / 2 == 0 ? centred : static_cast<int8_t>(centred);
        const int value = (weight >= 0) == (pattern % 2 == 0) ? most : least;
        for (size_t byte = 0; byte < bytes; ++byte) {
          poly.push_back(static_cast<uint8_t>(value >> 8 * byte));
        }
      }
    }
  }
  return records;
}

TEST_CASE("every NTT matches the definition on the worst signs for each output", "[ntt]") {
  for (const auto& [op, definition] :
       {std::pair{"ntt", &mlkem::reference::ntt_by_definition},
        std::pair{"intt", &mlkem::reference::inverse_ntt_by_definition}}) {
    const auto flags = [name = op](const char* precision) {
      return Flags{{"scheme", "kyber-1024"}, {"op", name}, {"precision", precision}};
    };
    test::require_all_pass(flags("int16,fp16"), worst_inputs(definition, 0, q - 1, 2));
    // The residue with the largest bytes.
    test::require_all_pass(flags("int16"), worst_inputs(definition, 0, 0x0CFF, 2));
    test::require_all_pass(flags("int8"), worst_inputs(definition, INT8_MIN, INT8_MAX, 1));
  }
}

}  // namespace
}  // namespace pqbench
