// The oracles of TensorCrypto's standalone products.
#include <algorithm>

#include "schemes/common/reference/bit_fields.hpp"
#include "schemes/common/reference/operands.hpp"
#include "schemes/common/reference/polymul.hpp"
#include "schemes/tensorcrypto/params.hpp"

namespace pqbench::tensorcrypto {
namespace {

/// `rows` rows of n values, each padded with zeros.
Bytes make_rows(const ProductForm& form, const OperandFormat& format, const char* name,
                unsigned rows, uint64_t seed, size_t index) {
  Bytes values = format.make(name, rows * form.padded(), seed, index);
  for (size_t row = 0; row < rows; ++row) {
    std::fill_n(values.data() + format.bytes * (row * form.padded() + form.n),
                format.bytes * (form.padded() - form.n), 0);
  }
  return values;
}

void multiply(const Dense& dense, ByteView matrix_bytes, ByteView secrets, ByteSpan products) {
  const size_t width = dense.form().padded();
  const auto matrix = read_fields(16, matrix_bytes, std::vector<uint16_t>(dense.n * width));
  for (size_t vector = 0; vector < dense.vectors; ++vector) {
    std::vector<uint16_t> sums(width);
    for (size_t k = 0; k < dense.n; ++k) {
      const auto factor = static_cast<int8_t>(secrets[vector * width + k]);
      for (size_t i = 0; i < width; ++i) {
        sums[i] += factor * matrix[k * width + i];
      }
    }
    std::ranges::transform(sums, sums.begin(), [](uint16_t x) { return x % q; });
    write_fields(16, sums, products.subspan(2 * width * vector));
  }
}

Oracle matmul(const Dense& dense, const Spec& /*spec*/) {
  const ProductForm form = dense.form();
  return {
      .make_input =
          [=](uint64_t seed, size_t index) {
            const OperandFormat full{2, 0, q - 1};
            const OperandFormat small{1, -Dense::secret_bound, Dense::secret_bound};
            return Record{
                {field::matrix, make_rows(form, full, field::matrix, dense.n, seed, 0)},
                {field::input, make_rows(form, small, field::input, dense.vectors, seed, index)}};
          },
      .reference = [=](Inputs in, Outputs out) { multiply(dense, in[0], in[1], out[0]); },
      .cost = {.multiply_adds = dense.vectors * dense.n * dense.n},
      .effort = {.cpu_batch = 1, .pool = 31, .checking_batch = 1},
      .note = "A matrix product from the TensorCrypto paper, not a KEM."};
}

const OracleRegistration registration([](Oracles& oracles) {
  for (const unsigned n : cyclic_lengths) {
    add_polymul_oracles(oracles, cyclic_name(n), {n, q, Structure::cyclic},
                        "A standalone product modulo 2,048 and x^n - 1, not a KEM.");
  }
  for (const Dense& dense : dense_products) {
    oracles.add(dense.name, "matmul", std::bind_front(matmul, dense));
  }
});

}  // namespace
}  // namespace pqbench::tensorcrypto
