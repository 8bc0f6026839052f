// The oracles of ML-KEM's standalone kernels.
#include <algorithm>

#include "schemes/common/reference/operands.hpp"
#include "schemes/mlkem/params.hpp"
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
  return [=](Inputs in, Outputs out) {
    for (size_t i = 0; i < out[0].size() / (residues.bytes * n); ++i) {
      const Poly f = read_poly(format, in[0], i);
      reference::byte_encode(16, function(f), out[0].subspan(i * residues.bytes * n));
    }
  };
}

/// For an operation that maps each polynomial by itself, at this cost for each.
Oracle poly_oracle(PolyFunction reference, PolyFunction definition, unsigned multiply_adds,
                   const Spec& spec) {
  const OperandFormat& format = spec.precisions.front() == "int8" ? signed_bytes : residues;
  const size_t count = spec.inputs[0].bytes / format.bytes;
  const unsigned in_item = count / n * multiply_adds;
  return {.make_input =
              [format, count](uint64_t seed, size_t index) {
                return Record{{field::input, format.make(field::input, count, seed, index)}};
              },
          .reference = each_poly(format, reference),
          .definition = each_poly(format, definition),
          .cost = {.multiply_adds = in_item},
          .effort = {.cpu_batch = (size_t{1} << 22) / in_item},
          .is_counted = true};
}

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

using Vector = std::vector<Poly>;
using VectorFunction = Vector (*)(ByteView matrix, const Vector&);

/// Entry i is the vector's inner product with row i + `first_row` of the matrix.
Vector multiply_from(size_t first_row, ByteView matrix, const Vector& vector) {
  using reference::operator+;
  const size_t k = vector.size();
  Vector product(k);
  for (size_t i = 0; i < k; ++i) {
    for (size_t j = 0; j < k; ++j) {
      const Poly entry = read_poly(residues, matrix, (i + first_row) % k * k + j);
      product[i] = product[i] + reference::multiply_ntts(entry, vector[j]);
    }
  }
  return product;
}

Vector multiply(ByteView matrix, const Vector& vector) { return multiply_from(0, matrix, vector); }

Vector multiply_transformed(ByteView matrix, const Vector& input) {
  Vector vector = input;
  std::ranges::transform(vector, vector.begin(), [](const Poly& f) { return reference::ntt(f); });
  vector = multiply(matrix, vector);
  std::ranges::transform(vector, vector.begin(),
                         [](const Poly& f) { return reference::inverse_ntt(f); });
  return vector;
}

Vector multiply_in_chain(ByteView matrix, const Vector& input) {
  Vector vector = input;
  for (unsigned link = 0; link < matvec_chain_links; ++link) {
    vector = multiply_from(link, matrix, vector);
  }
  return vector;
}

Oracle matvec_oracle(size_t k, VectorFunction function, size_t multiply_adds, size_t cpu_batch,
                     const Spec& spec) {
  return {.make_input = product_inputs(spec, residues, residues),
          .reference =
              [=](Inputs in, Outputs out) {
                Vector vector(k);
                for (size_t i = 0; i < k; ++i) {
                  vector[i] = read_poly(residues, in[1], i);
                }
                vector = function(in[0], vector);
                for (size_t i = 0; i < k; ++i) {
                  reference::byte_encode(16, vector[i], out[0].subspan(i * residues.bytes * n));
                }
              },
          .cost = {.multiply_adds = multiply_adds},
          .effort = {.cpu_batch = cpu_batch},
          .is_counted = true};
}

void add_matvec_oracles(Oracles& oracles, const Params& params) {
  const size_t k = params.k;
  const size_t products = k * k * reference::product_multiplications;
  const auto add = [&](const char* op, VectorFunction function, size_t multiply_adds,
                       size_t cpu_batch) {
    oracles.add(params.name, op,
                std::bind_front(matvec_oracle, k, function, multiply_adds, cpu_batch));
  };
  add("matvec", multiply, products, 512);
  add("ntt-matvec", multiply_transformed, products + 2 * k * reference::transform_multiplications,
      256);
  add("matvec-chain", multiply_in_chain, matvec_chain_links * products, 16);
}

const OracleRegistration registration([](Oracles& oracles) {
  using reference::transform_multiplications;
  const PolyFunction ntt = [](const Poly& f) { return reference::ntt(f); };
  const PolyFunction intt = [](const Poly& f) { return reference::inverse_ntt(f); };
  for (const Params& params : parameter_sets) {
    const auto add = [&](const char* op, PolyFunction reference, PolyFunction definition,
                         unsigned multiply_adds) {
      oracles.add(params.name, op,
                  std::bind_front(poly_oracle, reference, definition, multiply_adds));
    };
    add("ntt", ntt, reference::ntt_by_definition, transform_multiplications);
    add("intt", intt, reference::inverse_ntt_by_definition, transform_multiplications);
    add("polyvec-ntt", ntt, reference::ntt_by_definition, transform_multiplications);
    add("ntt-chain", transform_chain, transform_chain_by_definition,
        transform_chain_links * (2 * transform_multiplications + n));
    add("reduce", product_chain, product_chain, product_chain_links * n);
    add_matvec_oracles(oracles, params);
  }
});

}  // namespace
}  // namespace pqbench::mlkem
