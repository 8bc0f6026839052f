// The matrix-vector product by each structure, alone.
#include "schemes/mlkem/gpu/methods/matvec.hpp"

namespace pqbench::PQ_TARGET::mlkem {
namespace {

/// With sharing, a warp holds an item. Without, it holds one row, since a compiler would share the
/// vector's work among the rows of one warp whatever the source says.
template <class Structure, unsigned k, bool shared>
struct Matvec {
  using Layout = Runs<4>;
  using Product = VectorProduct<Structure, Layout, k, shared>;
  static constexpr KernelTraits traits{.default_block = 128,
                                       .max_block = !shared                   ? 768
                                                    : Product::registers > 64 ? 384
                                                                              : 512,
                                       .unit = Unit::int32};
  static constexpr unsigned warps_per_item = shared ? 1 : k;

  using Args = MatvecArgs;

  static PQ_DEVICE void run(const Args& args) {
    hw::for_each_by_warp(args.count, [&](size_t warp) {
      const size_t index = warp / warps_per_item;
      const auto poly = [&](Items items, unsigned i) {
        return poly_of<NttPoly<Layout>>(items, index, i);
      };
      const Product product(make_polys<k>([&](unsigned j) { return poly(args.vector, j); }));
      PQ_UNROLL
      for (unsigned step = 0; step < k / warps_per_item; ++step) {
        const unsigned i = warp % warps_per_item + step;
        const auto row = product.dot([&](unsigned j) { return poly(args.matrix, i * k + j); });
        store_reduced(row, args.output, index, i);
      }
    });
  }

  static std::vector<Stage> stages(const Batch& batch) {
    return {method_stage(
        hw::launch_by_warp<Matvec>("matvec", {batch.count * warps_per_item, batch[field::matrix],
                                              batch[field::input], batch[field::output]}))};
  }
};

template <class Structure, bool shared = true>
void add_matvec(Registry& registry, const char* name) {
  const Variant variant{.precision = "int16",
                        .matvec = name,
                        .is_default = std::is_same_v<Structure, structure::CachedSchoolbook>};
  const std::array planners{Matvec<Structure, 2, shared>::stages,
                            Matvec<Structure, 3, shared>::stages,
                            Matvec<Structure, 4, shared>::stages};
  for (const Params& params : parameter_sets) {
    registry.add(hw::backend, params.name, "matvec", variant, planners[params.k - 2]);
  }
}

const KernelRegistration registration([](Registry& registry) {
  add_matvec<structure::CachedSchoolbook>(registry, "schoolbook-cached");
  add_matvec<structure::Schoolbook>(registry, "schoolbook");
  add_matvec<structure::TwoParallel>(registry, "kybermat-2");
  add_matvec<structure::TwoParallel, false>(registry, "kybermat-2-unshared");
  add_matvec<structure::TwoParallelTransposed>(registry, "kybermat-2t");
  add_matvec<structure::TwoParallelTransposed, false>(registry, "kybermat-2t-unshared");
  add_matvec<structure::FourParallel<true>>(registry, "kybermat-4");
  add_matvec<structure::FourParallel<false>, false>(registry, "kybermat-4-unshared");
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::mlkem
