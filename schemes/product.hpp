// The standalone products: a full-size operand, which stands for the key, times a small one.
#pragma once

#include "base/product_form.hpp"
#include "base/spec.hpp"
#include "schemes/fields.hpp"

namespace pqbench {

/// The sizes are in bytes.
inline Spec product_spec(const std::string& scheme, const char* op, size_t matrix, size_t input,
                         size_t output, size_t full_batch) {
  return {.scheme = scheme,
          .op = op,
          .inputs = {{field::matrix, matrix}, {field::input, input}},
          .outputs = {{field::output, output}},
          .full_batch = full_batch};
}

/// For a product that exists only with one matrix for the whole batch.
inline Spec with_shared_matrix(Spec spec) {
  spec.keys = "shared";
  spec.inputs.front().shared = true;
  return spec;
}

/// A full-size polynomial times a ternary one.
inline void add_polymul_specs(std::vector<Spec>& specs, const std::string& scheme,
                              const ProductForm& form) {
  add_keyed(specs, product_spec(scheme, "polymul", form.full_bytes(), form.padded(),
                                form.full_bytes(), 1 << 19));
}

}  // namespace pqbench
