#include "harness/plugins/unchecked_keys.hpp"

namespace pqbench {

bool checks_key(const Workload& workload) {
  return workload.spec.op == "encaps" && workload.spec.outputs.back().name == field::pk_status;
}

Workload without_key_check(const Workload& checked) {
  Workload unchecked = checked;
  unchecked.spec.outputs.pop_back();
  unchecked.oracle.make_input = [&checked](uint64_t seed, size_t index) {
    // Beyond any pool, and odd, so that it leaves the indices that a workload spoils.
    constexpr size_t step = (size_t{1} << 32) + 1;
    Record inputs = checked.oracle.make_input(seed, index);
    while (expected_outputs(checked, inputs).at(field::pk_status) != Bytes{0}) {
      inputs = checked.oracle.make_input(seed, index += step);
    }
    return inputs;
  };
  unchecked.oracle.reference = [&checked](std::span<const ByteView> in,
                                          std::span<const ByteSpan> out) {
    uint8_t status = 0;
    std::vector<ByteSpan> with_status(out.begin(), out.end());
    with_status.emplace_back(&status, 1);
    checked.oracle.reference(in, with_status);
  };
  return unchecked;
}

}  // namespace pqbench
