// An ML-KEM-768 encapsulation with no modulus check, as many libraries have. The method `admits`
// says so, and `conceals` does not.
#include <pqbench/plugin.h>

#include <array>

#include "tests/harness/plugins/mlkem.hpp"

namespace {

int encaps(const void* /*context*/, const pqbench_batch* item, const char** /*reason*/) {
  using pqbench::test::bytes_of;
  pqbench::mlkem::reference::encaps(pqbench::test::mlkem_768(), bytes_of(item->inputs[0]),
                                    bytes_of(item->inputs[1]), bytes_of(item->outputs[0]),
                                    bytes_of(item->outputs[1]));
  if (item->output_count == 3) {
    *item->outputs[2].data = 0;
  }
  return PQBENCH_OK;
}

constexpr pqbench_implementation entry(const char* method, uint32_t flags) {
  return {"ml-kem-768", "encaps", method, nullptr, PQBENCH_HOST_BY_ITEM, flags, 0, nullptr, encaps};
}

constexpr std::array entries{entry("admits", PQBENCH_NO_KEY_CHECK | PQBENCH_SHARED_KEYS),
                             entry("conceals", 0)};
constexpr pqbench_plugin plugin{PQBENCH_PLUGIN_ABI, "unchecked", "1", entries.size(),
                                entries.data()};

}  // namespace

const pqbench_plugin* pqbench_plugin_info() { return &plugin; }
