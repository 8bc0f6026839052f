// The seam between FrodoKEM's pipelines and its products, which each method supplies.
#pragma once

#include "kernels/product/matrix.hpp"
#include "runtime/catalogue.hpp"
#include "schemes/fields.hpp"
#include "schemes/frodo/params.hpp"

namespace pqbench::PQ_TARGET::frodo {

using namespace pqbench::frodo;
using namespace matmul;

/// Takes `count` in items.
using MakeStage = Stage (*)(const char* name, ProductArgs args);

/// The kernels of one method and one generator.
struct Products {
  MakeStage stored;
  MakeStage generated;
  MakeStage transposed;
  MakeStage expand;
};

void add_pipelines(Registry& registry, const Params& params, const Variant& variant,
                   const Products& products);

/// The standalone product of every parameter set, after a pass that reorders the matrix if given.
void add_matmul(Registry& registry, const Variant& variant, MakeStage product,
                MakeStage reorder = nullptr);

}  // namespace pqbench::PQ_TARGET::frodo
