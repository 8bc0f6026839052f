#include "schemes/mlkem/reference/ring_oracles.hpp"

#include <algorithm>

#include "schemes/common/reference/operands.hpp"
#include "schemes/mlkem/reference/ring.hpp"

namespace pqbench::mlkem {
namespace {

using reference::n;
using reference::Poly;
using reference::q;

constexpr OperandFormat residues{2, 0, q - 1};
constexpr OperandFormat signed_bytes{1, INT8_MIN, INT8_MAX};

Poly read_poly(const OperandFormat& format, ByteView bytes, size_t index) {
  Poly f;
  for (size_t i = 0; i < n; ++i) {
    f[i] = (format.read(bytes, index * n + i) + q) % q;
  }
  return f;
}

using PolyFunction = Poly (*)(const Poly&);

/// Applies `function` to each polynomial of an item.
Compute each_poly(const OperandFormat& format, PolyFunction function) {
  return [=](std::span<const ByteView> in, std::span<const ByteSpan> out) {
    for (size_t i = 0; i < out[0].size() / (residues.bytes * n); ++i) {
      const Poly f = read_poly(format, in[0], i);
      reference::byte_encode(16, function(f), out[0].subspan(i * residues.bytes * n));
    }
  };
}

/// An operation that maps each polynomial by itself.
struct PolyOperation {
  const char* op;
  PolyFunction reference;
  PolyFunction definition;
  unsigned multiply_adds;
  size_t gpu_batch = 1 << 20;
  unsigned polys = 1;

  [[nodiscard]] Workload workload(const Params& params, const OperandFormat& format) const {
    using Names = std::vector<std::string>;
    return {.scheme = params.name,
            .op = op,
            .precisions = format.bytes == 1 ? Names{"int8"} : Names{"int16", "fp16"},
            .inputs = {{field::input, polys * format.bytes * n}},
            .outputs = {{field::output, polys * residues.bytes * n}},
            .make_input =
                [format, count = polys](uint64_t seed, size_t index) {
                  return Record{{field::input, format.make(field::input, count * n, seed, index)}};
                },
            .reference = each_poly(format, reference),
            .definition = each_poly(format, definition),
            .cost = {.multiply_adds = polys * multiply_adds},
            .gpu_batch = gpu_batch,
            .cpu_batch = (size_t{1} << 22) / (polys * multiply_adds),
            .is_counted = true};
  }
};

/// The chains' constants are the powers of 3, from the first.
constexpr Poly chain_constants = [] {
  Poly powers{3};
  for (unsigned i = 1; i < n; ++i) {
    powers[i] = 3 * powers[i - 1] % q;
  }
  return powers;
}();

Poly entrywise(Poly f, const Poly& g) {
  std::ranges::transform(f, g, f.begin(), [](unsigned x, unsigned y) { return x * y % q; });
  return f;
}

Poly transform_chain(const Poly& input) {
  Poly f = input;
  for (unsigned link = 0; link < transform_chain_links; ++link) {
    f = reference::inverse_ntt(entrywise(reference::ntt(f), chain_constants));
  }
  return f;
}

/// Each inverse transform cancels the next forward one.
Poly transform_chain_by_definition(const Poly& input) {
  Poly f = reference::ntt_by_definition(input);
  for (unsigned link = 0; link < transform_chain_links; ++link) {
    f = entrywise(f, chain_constants);
  }
  return reference::inverse_ntt_by_definition(f);
}

Poly product_chain(const Poly& input) {
  Poly f = input;
  for (unsigned link = 0; link < product_chain_links; ++link) {
    for (unsigned& x : f) {
      x = x * chain_constants[link] % q;
    }
  }
  return f;
}

Workload matvec_workload(const Params& params, bool shared_matrix) {
  const size_t k = params.k;
  const size_t bytes = residues.bytes * n;
  return {.scheme = params.name,
          .op = "matvec",
          .keys = shared_matrix ? "shared" : "distinct",
          .inputs = {{field::matrix, k * k * bytes, shared_matrix}, {field::input, k * bytes}},
          .outputs = {{field::output, k * bytes}},
          .make_input =
              [=](uint64_t seed, size_t index) {
                return Record{{field::matrix, residues.make(field::matrix, k * k * n, seed,
                                                            shared_matrix ? 0 : index)},
                              {field::input, residues.make(field::input, k * n, seed, index)}};
              },
          .reference =
              [=](std::span<const ByteView> in, std::span<const ByteSpan> out) {
                using reference::operator+;
                for (size_t i = 0; i < k; ++i) {
                  Poly sum{};
                  for (size_t j = 0; j < k; ++j) {
                    sum = sum + reference::multiply_ntts(read_poly(residues, in[0], i * k + j),
                                                         read_poly(residues, in[1], j));
                  }
                  reference::byte_encode(16, sum, out[0].subspan(i * bytes));
                }
              },
          .cost = {.multiply_adds = k * k * reference::product_multiplications},
          .gpu_batch = 1 << 18,
          .cpu_batch = 512,
          .is_counted = true};
}

}  // namespace

void add_ring_workloads(Registry& registry, const Params& params) {
  using reference::transform_multiplications;
  const PolyFunction ntt = [](const Poly& f) { return reference::ntt(f); };
  const PolyFunction intt = [](const Poly& f) { return reference::inverse_ntt(f); };
  for (const PolyOperation& transform : std::to_array<PolyOperation>(
           {{"ntt", ntt, reference::ntt_by_definition, transform_multiplications},
            {"intt", intt, reference::inverse_ntt_by_definition, transform_multiplications},
            {"polyvec-ntt", ntt, reference::ntt_by_definition, transform_multiplications, 1 << 18,
             params.k}})) {
    registry.add(transform.workload(params, residues));
    registry.add(transform.workload(params, signed_bytes));
  }
  for (const PolyOperation& chain : std::to_array<PolyOperation>(
           {{"ntt-chain", transform_chain, transform_chain_by_definition,
             transform_chain_links * (2 * transform_multiplications + n), 1 << 17},
            {"reduce", product_chain, product_chain, product_chain_links * n}})) {
    registry.add(chain.workload(params, residues));
  }
  registry.add(matvec_workload(params, false));
  registry.add(matvec_workload(params, true));
}

}  // namespace pqbench::mlkem
