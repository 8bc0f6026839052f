#include "schemes/common/gpu/tensortru.hpp"

#include "kernels/product/tensortru/gemm.hpp"
#include "runtime/launch.hpp"
#include "schemes/lac/params.hpp"

namespace pqbench::PQ_TARGET::tensortru {
namespace {

/// A group of warps for every 64 items and slab is enough. A small batch may have a block for each.
template <class K>
StageKernel gemm_kernel(Mapping mapping, const GemmArgs& args) {
  const ProductForm& form = args.shared.form;
  const size_t jobs = divide_up(args.count, group_rows) * K::slabs_of(form);
  Kernel kernel = hw::erase_type<K>();
  kernel.traits.shared_per_block = K::Matrix::bytes(K::depth_of(form));
  return {mapping, kernel, jobs * K::group_threads, jobs * kernel.traits.default_block};
}

template <class Cores, bool is_dense, Tiling coarse, Tiling fine>
Stage gemm_stage(const GemmArgs& args) {
  using Coarse = Gemm<Cores, is_dense, coarse>;
  Stage stage = method_stage(hw::launch<Coarse>("product", 0, args));
  stage.kernels = {gemm_kernel<Coarse>(Mapping::coarse, args),
                   gemm_kernel<Gemm<Cores, is_dense, fine>>(Mapping::fine, args)};
  return stage;
}

/// The sums of four tiles leave registers for two groups, and those of three for three. A dense
/// matrix's three tiles fill Hopper's shared memory, and its narrow one fits Turing's.
Stage choose_gemm(const GemmArgs& args) {
  constexpr Tiling four{.width = 64, .tiles = 4, .lead = 2, .groups = 2};
  constexpr Tiling three{.width = 64, .tiles = 3, .lead = 1, .groups = 3};
  constexpr Tiling narrow{.width = 32, .tiles = 1, .lead = 4, .groups = 1};
  constexpr Tiling narrow_dense{.width = 32, .tiles = 1, .lead = 3, .groups = 1};
  const ProductForm& form = args.shared.form;
  if (form.structure == Structure::dense) {
    return gemm_stage<Halves, true, three, narrow_dense>(args);
  }
  if (form.q == lac::q) {
    return gemm_stage<SignedBytes<lac::q>, false, four, narrow>(args);
  }
  const bool three_waste_less =
      round_up(form.n, 3 * tile_depth) <= round_up(form.n, 4 * tile_depth);
  return three_waste_less ? gemm_stage<Halves, false, three, narrow>(args)
                          : gemm_stage<Halves, false, four, narrow>(args);
}

}  // namespace

std::vector<Stage> product_stages(const Passes& passes, Items shared, size_t count, Items each,
                                  Items output) {
  std::vector<Stage> stages;
  stages.reserve(passes.shared_limbs());
  for (unsigned i = 0; i < passes.shared_limbs(); ++i) {
    stages.push_back(
        choose_gemm({count, {passes.form(), passes.shared_limb(i), shared.base}, each, output}));
  }
  return stages;
}

}  // namespace pqbench::PQ_TARGET::tensortru
