// What the standalone matrix-vector products share.
#pragma once

#include "schemes/mlkem/gpu/methods.hpp"

namespace pqbench::PQ_TARGET::mlkem {

struct MatvecArgs {
  size_t count;  ///< Of warps.
  Items matrix;
  Items vector;
  Items output;
};

template <class Poly>
PQ_DEVICE Poly poly_of(Items items, size_t index, unsigned i) {
  return load_poly<Input::residues, Poly>(hw::item<uint32_t>(items, index), i);
}

template <class Poly>
PQ_DEVICE void store_reduced(const Poly& poly, Items items, size_t index, unsigned i) {
  store_pairs<16>(map(poly, [](int32_t x) { return canonical(x); }),
                  hw::item<uint32_t>(items, index) + i * encoded_words(16));
}

}  // namespace pqbench::PQ_TARGET::mlkem
