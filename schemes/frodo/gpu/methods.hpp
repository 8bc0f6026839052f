// What a method's source file calls to put a product into every operation of FrodoKEM.
#pragma once

#include "runtime/launch.hpp"
#include "schemes/frodo/gpu/stages.hpp"

namespace pqbench::PQ_TARGET::frodo {

/// Gives each item its kernel's number of warps.
template <class K>
Stage in_pieces(const char* name, ProductArgs args) {
  args.pieces = K::pieces(args.n, args.columns);
  args.count *= args.pieces;
  return hw::launch_by_warp<K>(name, args);
}

template <TileMethod Method, class Generator>
Products products_for() {
  return {in_pieces<StoredProduct<Method>>, in_pieces<GeneratedProduct<Method, Generator>>,
          in_pieces<TransposedProduct<Method, Generator>>, in_pieces<ExpandMatrix<Generator>>};
}

/// A method may bring its own products for the sets whose matrix comes from SHAKE.
template <TileMethod Method>
void add_method(Registry& registry, const Variant& variant,
                const Products& with_shake = products_for<Method, ShakeRow>()) {
  for (const Params& params : parameter_sets()) {
    add_pipelines(registry, params, variant,
                  params.uses_aes ? products_for<Method, AesRow>() : with_shake);
  }
  add_matmul(registry, variant, in_pieces<StoredProduct<Method>>);
}

}  // namespace pqbench::PQ_TARGET::frodo
