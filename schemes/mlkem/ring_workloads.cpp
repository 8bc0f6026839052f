#include "schemes/mlkem/ring_workloads.hpp"

#include "schemes/mlkem/reference_ring.hpp"
#include "schemes/symmetric.hpp"

namespace pqbench::mlkem {
namespace {

using reference::n;
using reference::Poly;
using reference::q;

/// How an input polynomial lies in memory.
struct Encoding {
  const char* precision;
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

constexpr Encoding residues{"int16", 2, 0, q - 1};
constexpr Encoding signed_bytes{"int8", 1, INT8_MIN, INT8_MAX};

/// Item 0 is uniform, so that a batch of one is typical. Then come polynomials of extreme values:
/// constant ones, square waves of every period, and one in four with random extremes.
Bytes make_polys(const Encoding& encoding, size_t polys, uint64_t seed, size_t index) {
  constexpr size_t last_wave = 18;
  const Bytes random = seeded_bytes(seed, "polynomials", index, 2 * polys * n);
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

/// Applies `transform` to each polynomial of an item.
template <class Transform>
Compute each_poly(const Encoding& encoding, Transform transform) {
  return [=](std::span<const ByteView> in, std::span<const ByteSpan> out) {
    for (size_t i = 0; i < out[0].size() / residues.poly_bytes(); ++i) {
      const Poly f = encoding.read(in[0].subspan(i * encoding.poly_bytes()));
      reference::byte_encode(16, transform(f), out[0].subspan(i * residues.poly_bytes()));
    }
  };
}

Workload transform_workload(const Params& params, const char* op, const Encoding& encoding,
                            unsigned polys, Poly (*fast)(Poly), Poly (*definition)(const Poly&)) {
  constexpr unsigned butterflies = 7 * n / 2;
  return {.scheme = params.name,
          .op = op,
          .precision = encoding.precision,
          .inputs = {{inner::input, polys * encoding.poly_bytes()}},
          .outputs = {{inner::output, polys * residues.poly_bytes()}},
          .make_input =
              [=](uint64_t seed, size_t index) {
                return Record{{inner::input, make_polys(encoding, polys, seed, index)}};
              },
          .reference = each_poly(encoding, fast),
          .definition = each_poly(encoding, definition),
          .cost = {.multiply_adds = polys * butterflies},
          .gpu_batch = 1 << 20,
          .cpu_batch = 4096};
}

}  // namespace

void add_ring_workloads(Registry& registry, const Params& params) {
  for (const Encoding& encoding : {residues, signed_bytes}) {
    registry.add(transform_workload(params, "ntt", encoding, 1, reference::ntt,
                                    reference::ntt_by_definition));
  }
  for (const Encoding& encoding : {residues, signed_bytes}) {
    registry.add(transform_workload(params, "intt", encoding, 1, reference::inverse_ntt,
                                    reference::inverse_ntt_by_definition));
  }
}

}  // namespace pqbench::mlkem
