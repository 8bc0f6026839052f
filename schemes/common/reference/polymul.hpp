// The product of a full-size and a ternary polynomial: the reference, and the `polymul` oracles.
#pragma once

#include "base/product_form.hpp"
#include "schemes/common/reference/workloads.hpp"

namespace pqbench {

/// Term by term, in the ring of the form, with coefficients in [0, q). Modulo a power of two any
/// operands will do; otherwise those of `b` are -1, 0 or 1.
std::vector<int> ring_product(const ProductForm& form, std::span<const int> a,
                              std::span<const int> b);

void add_polymul_oracles(Oracles& oracles, const std::string& scheme, const ProductForm& form,
                         const std::optional<std::string>& note = {});

/// The least non-negative residue.
constexpr int modulo(int x, int q) { return (x % q + q) % q; }

}  // namespace pqbench
