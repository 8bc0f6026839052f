// The matrix-vector product by each structure, in the two operations that repeat it or wrap it.
#include "schemes/mlkem/gpu/methods/butterfly.hpp"
#include "schemes/mlkem/gpu/methods/matvec.hpp"

namespace pqbench::PQ_TARGET::mlkem {
namespace {

/// KyberMat's table I: the vector's transforms, the product, and the rows' inverse transforms.
template <class Structure, unsigned k>
struct TransformedMatvec {
  using Ntt = Butterfly<Plantard>;
  using Product = VectorProduct<Structure, Ntt::Transformed, k>;
  using Args = MatvecArgs;
  static constexpr const char* op = "ntt-matvec";
  static constexpr KernelTraits traits =
      ntt_traits<Ntt>(128, Product::registers > 48 ? 256 : 384, /*passes=*/4);

  static PQ_DEVICE void run(const Args& args) {
    const Transformer<Ntt, Direction::forward, Input::residues> forward{};
    const Transformer<Ntt, Direction::inverse, Input::residues> inverse{};
    hw::for_each_by_warp(args.count, [&](size_t index) {
      hw::prefetched_item<4 * k * k * encoded_words(16)>(args.matrix, index);
      const Product product(forward(make_polys<k>(
          [&](unsigned j) { return poly_of<PlainPoly<Ntt::Plain>>(args.vector, index, j); })));
      PQ_UNROLL_BY(1)
      for (unsigned i = 0; i < k; ++i) {
        const auto row = product.dot([&](unsigned j) {
          return poly_of<typename Product::Poly>(args.matrix, index, i * k + j);
        });
        store_reduced(inverse(std::array{row})[0], args.output, index, i);
      }
    });
  }
};

/// The vector stays in registers, and the batch's one matrix in L1. Each link starts a row further
/// on, so that the compiler cannot do the matrix's side of a structure once for all of them.
template <class Structure, unsigned k>
struct MatvecChain {
  using Product = VectorProduct<Structure, Runs<4>, k>;
  using Poly = Product::Poly;
  using Args = MatvecArgs;
  static constexpr const char* op = "matvec-chain";
  static constexpr KernelTraits traits{
      .default_block = 128, .max_block = k == 2 ? 512 : 256, .unit = Unit::int32};

  static PQ_DEVICE void run(const Args& args) {
    hw::for_each_by_warp(args.count, [&](size_t index) {
      auto vector = make_polys<k>([&](unsigned j) { return poly_of<Poly>(args.vector, index, j); });
      PQ_UNROLL_BY(1)
      for (unsigned link = 0; link < matvec_chain_links; ++link) {
        const Product product(vector);
        vector = make_polys<k>([&](unsigned i) {
          const unsigned row = (i + link) % k;
          return product.dot(
              [&](unsigned j) { return poly_of<Poly>(args.matrix, index, row * k + j); });
        });
      }
      PQ_UNROLL
      for (unsigned i = 0; i < k; ++i) {
        store_reduced(vector[i], args.output, index, i);
      }
    });
  }
};

template <class K>
std::vector<Stage> stages(const Batch& batch) {
  return {method_stage(hw::launch_by_warp<K>(
      K::op, {batch.count, batch[field::matrix], batch[field::input], batch[field::output]}))};
}

template <template <class, unsigned> class K, class Structure>
void add_operation(Registry& registry, Variant variant, const char* matvec) {
  variant.matvec = matvec;
  variant.is_default = std::is_same_v<Structure, structure::CachedSchoolbook>;
  const std::array planners{stages<K<Structure, 2>>, stages<K<Structure, 3>>,
                            stages<K<Structure, 4>>};
  for (const Params& params : parameter_sets) {
    registry.add(hw::backend, params.name, K<Structure, 2>::op, variant, planners[params.k - 2]);
  }
}

template <class Structure>
void add_structure(Registry& registry, const char* name) {
  add_operation<TransformedMatvec, Structure>(registry, butterfly_variant("plantard"), name);
  add_operation<MatvecChain, Structure>(registry, {.precision = "int16", .needs_shared_key = true},
                                        name);
}

const KernelRegistration registration([](Registry& registry) {
  add_structure<structure::CachedSchoolbook>(registry, "schoolbook-cached");
  add_structure<structure::Schoolbook>(registry, "schoolbook");
  add_structure<structure::TwoParallel>(registry, "kybermat-2");
  add_structure<structure::TwoParallelTransposed>(registry, "kybermat-2t");
  add_structure<structure::FourParallel<true>>(registry, "kybermat-4");
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::mlkem
