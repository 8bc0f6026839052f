#include "schemes/common/reference/polymul.hpp"

#include <algorithm>
#include <bit>

#include "schemes/common/reference/bit_fields.hpp"
#include "schemes/common/reference/operands.hpp"

namespace pqbench {

std::vector<int> ring_product(const ProductShape& shape, std::span<const int> a,
                              std::span<const int> b) {
  const size_t n = shape.n;
  const auto q = static_cast<int>(shape.q);
  // The sums have 16 bits, which compilers vectorise well. A power of two may wrap; any other
  // modulus fits a byte, so that 128 terms at a time do not.
  const size_t run = std::has_single_bit(shape.q) ? n : 128;
  const std::vector<uint16_t> terms(a.begin(), a.begin() + shape.n);
  const int sign = shape.structure == Structure::negacyclic ? -1 : 1;
  std::vector<int> product(n);
  for (size_t first = 0; first < n; first += run) {
    std::vector<uint16_t> sums(2 * n);
    for (size_t j = first; j < std::min(first + run, n); ++j) {
      const uint32_t factor = b[j];
      for (size_t i = 0; i < n; ++i) {
        sums[i + j] += terms[i] * factor;
      }
    }
    for (size_t i = 0; i < n; ++i) {
      product[i] += static_cast<int16_t>(sums[i]) + sign * static_cast<int16_t>(sums[n + i]);
    }
  }
  std::ranges::transform(product, product.begin(), [q](int x) { return modulo(x, q); });
  return product;
}

void add_polymul_workloads(Registry& registry, const std::string& scheme, const ProductShape& shape,
                           const std::optional<std::string>& note) {
  const OperandFormat full{shape.residue_bytes(), 0, static_cast<int>(shape.q) - 1};
  const OperandFormat small{1, -1, 1};
  const auto make = [shape](const OperandFormat& format, const char* name, uint64_t seed,
                            size_t index) {
    Bytes values = format.make(name, shape.n, seed, index);
    values.resize(format.bytes * shape.padded());
    return std::pair{std::string(name), values};
  };
  const auto reference = [shape](std::span<const ByteView> in, std::span<const ByteSpan> out) {
    const unsigned bits = 8 * shape.residue_bytes();
    std::vector<int> product =
        ring_product(shape, read_fields(bits, in[0], std::vector<int>(shape.n)),
                     read_signed_bytes(in[1].first(shape.n)));
    product.resize(shape.padded());
    write_fields(bits, product, out[0]);
  };
  for (const bool shared : {false, true}) {
    registry.add(
        {.scheme = scheme,
         .op = "polymul",
         .keys = shared ? "shared" : "distinct",
         .note = note,
         .inputs = {{field::matrix, shape.full_bytes(), shared}, {field::input, shape.padded()}},
         .outputs = {{field::output, shape.full_bytes()}},
         .make_input =
             [=](uint64_t seed, size_t index) {
               return Record{make(full, field::matrix, seed, shared ? 0 : index),
                             make(small, field::input, seed, index)};
             },
         .reference = reference,
         .cost = {.multiply_adds = shape.n * shape.n},
         .gpu_batch = 1 << 19,
         .cpu_batch = 128});
  }
}

}  // namespace pqbench
