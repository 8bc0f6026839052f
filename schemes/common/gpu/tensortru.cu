#include "schemes/common/gpu/tensortru.hpp"

#include "kernels/product/tensortru/matrix.hpp"
#include "schemes/lac/params.hpp"

namespace pqbench::PQ_TARGET::tensortru {
namespace {

/// A small batch gets a warp for every block of columns, and the smallest one for every 16 rows.
template <class Cores, unsigned row_tiles>
Launch multiply_stage(const MultiplyArgs& args) {
  using K = Multiply<Cores, row_tiles>;
  constexpr size_t enough_threads = 1 << 15;
  const size_t groups = divide_up(args.count, row_tiles * tile_rows);
  const size_t spread = groups * divide_up(args.shape.n, block_size) * warp_size;
  if (row_tiles > 1 && spread * row_tiles <= enough_threads) {
    return multiply_stage<Cores, 1>(args);
  }
  Launch launch = hw::launch<K>(
      "product", std::max(groups * row_tiles * warp_size, std::min(spread, enough_threads)), args);
  launch.kernel.traits.shared_per_warp = K::steps_of(args.shape) * sizeof(Quads);
  return method_stage(launch);
}

template <class Cores>
const Strip* add_expansion(std::vector<Launch>& launches, const Batch& batch,
                           const ProductShape& shape, const Limb& limb, Items operand) {
  const size_t blocks = divide_up(shape.n, block_size) * divide_up(shape.n, block_size);
  auto* matrix =
      reinterpret_cast<Strip*>(batch.allocate(1, blocks * Cores::steps_in_run * sizeof(Strip)));
  launches.push_back(hw::launch_by_warp<Expand<Cores>>(
      "expand-matrix", {blocks * column_tiles / 2, shape, limb, operand.base, matrix}));
  return matrix;
}

}  // namespace

void add_product(std::vector<Launch>& launches, const Batch& batch, const Passes& passes,
                 Items shared, size_t count, Items each, Items output) {
  using LacBytes = SignedBytes<lac::q>;
  const ProductShape& shape = passes.shape();
  const bool on_bytes = shape.q == lac::q;
  const auto expand = on_bytes ? add_expansion<LacBytes> : add_expansion<Halves>;
  // Past n = 768, 64 items in FP16 would outgrow the 99 kB of shared memory that many cards have.
  const auto multiply = on_bytes        ? multiply_stage<LacBytes, 4>
                        : shape.n > 768 ? multiply_stage<Halves, 2>
                                        : multiply_stage<Halves, 4>;
  const Strip* matrix = nullptr;
  for (const auto* pass = passes.begin(); pass != passes.end(); ++pass) {
    const bool adds = pass != passes.begin();
    if (!adds || pass->shared != pass[-1].shared) {
      matrix = expand(launches, batch, shape, pass->shared, shared);
    }
    const Weight weight{pass->shared.shift + pass->each.shift, adds};
    launches.push_back(multiply({count, shape, matrix, pass->each, each, weight, output}));
  }
}

}  // namespace pqbench::PQ_TARGET::tensortru
