// The oracles of ML-DSA's standalone kernels.
#include "schemes/common/reference/operands.hpp"
#include "schemes/mldsa/reference/ring.hpp"

namespace pqbench::mldsa {
namespace {

using reference::n;
using reference::Poly;
using PolyFunction = Poly (*)(const Poly&);

constexpr OperandFormat residues{4, 0, reference::q - 1};

Compute on_bytes(PolyFunction function) {
  return [function](Inputs in, Outputs out) {
    Poly w;
    for (size_t i = 0; i < n; ++i) {
      w[i] = residues.read(in[0], i);
    }
    w = function(w);
    for (size_t i = 0; i < n; ++i) {
      residues.write(out[0], i, w[i]);
    }
  };
}

Oracle transform_oracle(PolyFunction reference, PolyFunction definition, const Spec& /*spec*/) {
  return {.make_input =
              [](uint64_t seed, size_t index) {
                return Record{{field::input, residues.make(field::input, n, seed, index)}};
              },
          .reference = on_bytes(reference),
          .definition = on_bytes(definition),
          .cost = {.multiply_adds = reference::transform_multiplications},
          .effort = {.cpu_batch = 4096},
          .is_counted = true};
}

const OracleRegistration registration([](Oracles& oracles) {
  const PolyFunction ntt = [](const Poly& w) { return reference::ntt(w); };
  const PolyFunction intt = [](const Poly& w) { return reference::inverse_ntt(w); };
  for (const ParameterSet& params : parameter_sets) {
    oracles.add(params.name, "ntt",
                std::bind_front(transform_oracle, ntt, reference::ntt_by_definition));
    oracles.add(params.name, "intt",
                std::bind_front(transform_oracle, intt, reference::inverse_ntt_by_definition));
  }
});

}  // namespace
}  // namespace pqbench::mldsa
