// The product of a full-size and a ternary polynomial: the reference, and the `polymul` workloads.
#pragma once

#include "base/product_form.hpp"
#include "runtime/catalogue.hpp"

namespace pqbench {

/// Term by term, in the ring of the shape, with coefficients in [0, q). Modulo a power of two any
/// operands will do; otherwise those of `b` are -1, 0 or 1.
std::vector<int> ring_product(const ProductShape& shape, std::span<const int> a,
                              std::span<const int> b);

/// With a full-size operand for each item, and with one for the batch.
void add_polymul_workloads(Registry& registry, const std::string& scheme, const ProductShape& shape,
                           const std::optional<std::string>& note = {});

/// The least non-negative residue.
constexpr int modulo(int x, int q) { return (x % q + q) % q; }

}  // namespace pqbench
