#include "schemes/common/reference/polymul.hpp"

#include <algorithm>
#include <bit>

#include "schemes/common/reference/bit_fields.hpp"
#include "schemes/common/reference/operands.hpp"

namespace pqbench {

std::vector<int> ring_product(const ProductForm& form, std::span<const int> a,
                              std::span<const int> b) {
  const size_t n = form.n;
  const auto q = static_cast<int>(form.q);
  // The sums have 16 bits, which compilers vectorise well. A power of two may wrap; any other
  // modulus fits a byte, so that 128 terms at a time do not.
  const size_t run = std::has_single_bit(form.q) ? n : 128;
  const std::vector<uint16_t> terms(a.begin(), a.begin() + form.n);
  const int sign = form.structure == Structure::negacyclic ? -1 : 1;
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

void add_polymul_oracles(Oracles& oracles, const std::string& scheme, const ProductForm& form,
                         const std::optional<std::string>& note) {
  const OperandFormat full{form.residue_bytes(), 0, static_cast<int>(form.q) - 1};
  const OperandFormat small{1, -1, 1};
  const auto make = [form](const OperandFormat& format, const char* name, uint64_t seed,
                           size_t index) {
    Bytes values = format.make(name, form.n, seed, index);
    values.resize(format.bytes * form.padded());
    return std::pair{std::string(name), values};
  };
  const auto reference = [form](Inputs in, Outputs out) {
    const unsigned bits = 8 * form.residue_bytes();
    std::vector<int> product =
        ring_product(form, read_fields(bits, in[0], std::vector<int>(form.n)),
                     read_signed_bytes(in[1].first(form.n)));
    product.resize(form.padded());
    write_fields(bits, product, out[0]);
  };
  oracles.add(scheme, "polymul", [&](const Spec& spec) -> Oracle {
    return {.make_input =
                [=, shared = spec.shares_key()](uint64_t seed, size_t index) {
                  return Record{make(full, field::matrix, seed, shared ? 0 : index),
                                make(small, field::input, seed, index)};
                },
            .reference = reference,
            .cost = {.multiply_adds = form.n * form.n},
            .effort = {.cpu_batch = 128},
            .note = note};
  });
}

}  // namespace pqbench
