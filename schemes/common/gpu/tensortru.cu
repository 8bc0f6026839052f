#include "schemes/common/gpu/tensortru.hpp"

#include "kernels/product/tensortru/matrix.hpp"
#include "runtime/launch.hpp"
#include "schemes/lac/params.hpp"

namespace pqbench::PQ_TARGET::tensortru {
namespace {

/// A warp for every 16 items is enough. A small batch may have one for every block of columns too.
template <class Cores, unsigned row_tiles>
StageKernel multiply_kernel(Mapping mapping, const MultiplyArgs& args) {
  using K = Multiply<Cores, row_tiles>;
  const size_t groups = divide_up(args.count, row_tiles * tile_rows);
  Kernel kernel = hw::erase_type<K>();
  kernel.traits.shared_per_warp = K::steps_of(args.form) * sizeof(Quads);
  return {mapping, kernel, groups * row_tiles * warp_size,
          groups * divide_up(args.form.n, block_size) * warp_size};
}

template <class Cores, unsigned row_tiles>
Stage multiply_stage(const MultiplyArgs& args) {
  Stage stage = method_stage(hw::launch<Multiply<Cores, row_tiles>>("product", 0, args));
  stage.kernels = {multiply_kernel<Cores, row_tiles>(Mapping::coarse, args),
                   multiply_kernel<Cores, 1>(Mapping::fine, args)};
  return stage;
}

template <class Cores>
const Strip* add_expansion(std::vector<Stage>& stages, const Batch& batch, const ProductForm& form,
                           const Limb& limb, Items operand) {
  const size_t blocks = divide_up(form.n, block_size) * divide_up(form.n, block_size);
  auto* matrix =
      reinterpret_cast<Strip*>(batch.allocate(1, blocks * Cores::steps_in_run * sizeof(Strip)));
  stages.push_back(hw::launch_by_warp<Expand<Cores>>(
      "expand-matrix", {blocks * column_tiles / 2, form, limb, operand.base, matrix}));
  return matrix;
}

}  // namespace

std::vector<Stage> product_stages(const Batch& batch, const Passes& passes, Items shared,
                                  size_t count, Items each, Items output) {
  using LacBytes = SignedBytes<lac::q>;
  const ProductForm& form = passes.form();
  const bool on_bytes = form.q == lac::q;
  const auto expand = on_bytes ? add_expansion<LacBytes> : add_expansion<Halves>;
  // Past n = 768, 64 items in FP16 would outgrow the 99 kB of shared memory that many GPUs have.
  const auto multiply = on_bytes       ? multiply_stage<LacBytes, 4>
                        : form.n > 768 ? multiply_stage<Halves, 2>
                                       : multiply_stage<Halves, 4>;
  std::vector<Stage> stages;
  const Strip* matrix = nullptr;
  for (const auto* pass = passes.begin(); pass != passes.end(); ++pass) {
    const bool adds = pass != passes.begin();
    if (!adds || pass->shared != pass[-1].shared) {
      matrix = expand(stages, batch, form, pass->shared, shared);
    }
    const Weight weight{pass->shared.shift + pass->each.shift, adds};
    stages.push_back(multiply({count, form, matrix, pass->each, each, weight, output}));
  }
  return stages;
}

}  // namespace pqbench::PQ_TARGET::tensortru
