// Workloads for the faulty kernels: every output word is the item's input word plus one.
#include <cstring>

#include "schemes/common/reference/symmetric.hpp"
#include "schemes/common/reference/workloads.hpp"

namespace pqbench {
namespace {

Spec toy(const char* scheme, size_t output_bytes) {
  return {.scheme = scheme,
          .op = "increment",
          .inputs = {{"input", sizeof(uint64_t)}},
          .outputs = {{"output", output_bytes}},
          .full_batch = 67};
}

Oracle increment(const Spec& /*spec*/) {
  return {.make_input =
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
          .effort = {.cpu_batch = 67}};
}

const SpecRegistration specs(/*position=*/100, [](std::vector<Spec>& all) {
  all.push_back(toy("toy", 16));
  all.push_back(toy("wide-toy", 65536));
});

const OracleRegistration oracles([](Oracles& all) {
  all.add("toy", "increment", increment);
  all.add("wide-toy", "increment", increment);
});

}  // namespace
}  // namespace pqbench
