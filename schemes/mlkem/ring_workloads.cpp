#include "schemes/mlkem/ring_workloads.hpp"

#include <algorithm>

#include "schemes/mlkem/reference_ring.hpp"
#include "schemes/symmetric.hpp"

namespace pqbench::mlkem {
namespace {

using reference::n;
using reference::Poly;
using reference::q;

/// How an input polynomial lies in memory.
struct Encoding {
  size_t coefficient_bytes;
  int least;
  int most;

  [[nodiscard]] size_t poly_bytes() const { return n * coefficient_bytes; }

  [[nodiscard]] Poly read(ByteView bytes) const {
    if (coefficient_bytes == 2) {
      return reference::byte_decode(16, bytes);
    }
    Poly f;
    for (unsigned i = 0; i < n; ++i) {
      f[i] = (static_cast<int8_t>(bytes[i]) + q) % q;
    }
    return f;
  }
};

constexpr Encoding residues{2, 0, q - 1};
constexpr Encoding signed_bytes{1, INT8_MIN, INT8_MAX};

/// Item 0 is uniform, so that a batch of one is typical. Then come polynomials of extreme values:
/// constant ones, square waves of every period, and one in four with random extremes.
Bytes make_polys(const char* buffer, const Encoding& encoding, size_t polys, uint64_t seed,
                 size_t index) {
  constexpr size_t last_wave = 18;
  const Bytes random = seeded_bytes(seed, buffer, index, 2 * polys * n);
  Bytes bytes;
  for (size_t i = 0; i < polys * n; ++i) {
    const int uniform = random[2 * i] + 256 * random[2 * i + 1];
    int value = encoding.least + uniform % (encoding.most - encoding.least + 1);
    if (index >= 1 && index <= last_wave) {
      value =
          ((i % n >> (last_wave - index) / 2) + index) % 2 == 1 ? encoding.most : encoding.least;
    } else if (index % 4 == 3) {
      value = uniform % 2 == 1 ? encoding.most : encoding.least;
    }
    for (size_t byte = 0; byte < encoding.coefficient_bytes; ++byte) {
      bytes.push_back(static_cast<uint8_t>(value >> 8 * byte));
    }
  }
  return bytes;
}

using PolyFunction = Poly (*)(const Poly&);

/// Applies `function` to each polynomial of an item.
Compute each_poly(const Encoding& encoding, PolyFunction function) {
  return [=](std::span<const ByteView> in, std::span<const ByteSpan> out) {
    for (size_t i = 0; i < out[0].size() / residues.poly_bytes(); ++i) {
      const Poly f = encoding.read(in[0].subspan(i * encoding.poly_bytes()));
      reference::byte_encode(16, function(f), out[0].subspan(i * residues.poly_bytes()));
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

  [[nodiscard]] Workload workload(const Params& params, const Encoding& encoding) const {
    using Names = std::vector<std::string>;
    return {
        .scheme = params.name,
        .op = op,
        .precisions = encoding.coefficient_bytes == 1 ? Names{"int8"} : Names{"int16", "fp16"},
        .inputs = {{inner::input, polys * encoding.poly_bytes()}},
        .outputs = {{inner::output, polys * residues.poly_bytes()}},
        .make_input =
            [encoding, count = polys](uint64_t seed, size_t index) {
              return Record{{inner::input, make_polys(inner::input, encoding, count, seed, index)}};
            },
        .reference = each_poly(encoding, reference),
        .definition = each_poly(encoding, definition),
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
  const size_t bytes = residues.poly_bytes();
  return {.scheme = params.name,
          .op = "matvec",
          .keys = shared_matrix ? "shared" : "distinct",
          .inputs = {{inner::matrix, k * k * bytes, shared_matrix}, {inner::input, k * bytes}},
          .outputs = {{inner::output, k * bytes}},
          .make_input =
              [=](uint64_t seed, size_t index) {
                return Record{{inner::matrix, make_polys(inner::matrix, residues, k * k, seed,
                                                         shared_matrix ? 0 : index)},
                              {inner::input, make_polys(inner::input, residues, k, seed, index)}};
              },
          .reference =
              [=](std::span<const ByteView> in, std::span<const ByteSpan> out) {
                using reference::operator+;
                for (size_t i = 0; i < k; ++i) {
                  Poly sum{};
                  for (size_t j = 0; j < k; ++j) {
                    sum = sum + reference::multiply_ntts(
                                    residues.read(in[0].subspan((i * k + j) * bytes)),
                                    residues.read(in[1].subspan(j * bytes)));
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
