// Workloads for the faulty kernels: every output word is the item's input word plus one.
#include <cstring>

#include "runtime/catalogue.hpp"
#include "schemes/common/reference/symmetric.hpp"

namespace pqbench {
namespace {

Workload toy(const char* scheme, size_t output_bytes) {
  return {.scheme = scheme,
          .op = "increment",
          .inputs = {{"input", sizeof(uint64_t)}},
          .outputs = {{"output", output_bytes}},
          .make_input =
              [](uint64_t seed, size_t index) {
                return Record{{"input", seeded_bytes(seed, "toy", index, sizeof(uint64_t))}};
              },
          .reference =
              [](std::span<const ByteView> in, std::span<const ByteSpan> out) {
                uint64_t word = 0;
                std::memcpy(&word, in[0].data(), sizeof word);
                ++word;
                for (size_t at = 0; at < out[0].size(); at += sizeof word) {
                  std::memcpy(&out[0][at], &word, sizeof word);
                }
              },
          .gpu_batch = 67,
          .cpu_batch = 67};
}

const Registration registration(Registration::Of::workloads, [](Registry& registry) {
  registry.add(toy("toy", 16));
  registry.add(toy("wide-toy", 65536));
});

}  // namespace
}  // namespace pqbench
