// The seam between Saber's pipelines, which hash, and its products, which each method supplies.
#pragma once

#include "kernels/product/negacyclic.hpp"
#include "runtime/catalogue.hpp"
#include "schemes/fields.hpp"
#include "schemes/saber/params.hpp"

namespace pqbench::PQ_TARGET::saber {

using namespace pqbench::saber;
using namespace negacyclic;

struct KeygenArgs {
  size_t count;
  Items matrix;
  Items noise;
  Items pk;  ///< Already ends in the matrix's seed.
  Items sk;
  Items z;
};

struct EncryptArgs {
  size_t count = 0;
  Items matrix{};
  Items noise{};
  Items pk{};
  Items m{};
  Items ct{};
  /// If present, ct is compared, not written, and this replaces the key unless the two agree.
  Items rejection{};
  Items key{};
};

/// Decryption, and the standalone products.
struct ProductArgs {
  size_t count;
  Items full;
  Items small;
  Items output;
};

/// One method's kernels for one parameter set.
struct Arithmetic {
  Stage (*keygen)(const char* name, const KeygenArgs&);
  Stage (*encrypt)(const char* name, const EncryptArgs&);
  Stage (*decrypt)(const char* name, const ProductArgs&);
  Stage (*matvec)(const char* name, const ProductArgs&);
  Stage (*inner_product)(const char* name, const ProductArgs&);
};

void add_pipelines(Registry& registry, const Params& params, const Variant& variant,
                   const Arithmetic& arithmetic);

}  // namespace pqbench::PQ_TARGET::saber
