// What a method's source file calls to put an NTT into ML-DSA's operations.
#pragma once

#include "kernels/ntt/q8380417/transform_kernel.hpp"
#include "runtime/launch.hpp"
#include "schemes/mldsa/gpu/keygen.hpp"
#include "schemes/mldsa/gpu/sign.hpp"
#include "schemes/mldsa/gpu/verify.hpp"

namespace pqbench::PQ_TARGET::mldsa {

/// In a warp's Keccak permutations: about how long a warp takes for a row of the matrix.
inline constexpr unsigned row_depth = 2;

template <class Prepare, unsigned rows>
Stage prepare_key(const typename Prepare::Args& args) {
  return hw::launch<Prepare>("prepare-key", args.count * rows * warp_size, args);
}

template <Params params, NttMethod Ntt>
Arithmetic arithmetic() {
  return {.keygen =
              [](const KeygenArgs& args) {
                Stage stage = hw::launch_by_warp<GenerateKeys<params, Ntt>>("generate-keys", args);
                stage.depth = row_depth * params.k;
                return stage;
              },
          .prepare_signing = prepare_key<PrepareSigning<params, Ntt>, params.k>,
          .sign =
              [](const SignArgs& args) {
                Stage stage =
                    hw::launch_sponges<Sign<params, Ntt, keccak::ThreadSponge<keccak::Shake256>>,
                                       Sign<params, Ntt, keccak::WarpSponge<keccak::Shake256>>>(
                        "sign", args.count, 1, 5 * params.l + row_depth * params.k, args);
                stage.repeats = true;
                return stage;
              },
          .prepare_verifying = prepare_key<PrepareVerifying<params, Ntt>, params.k>,
          .verify =
              [](const VerifyArgs& args) {
                Stage stage = hw::launch_by_warp<RecoverCommitment<params, Ntt>>("recover", args);
                stage.depth = row_depth * params.k;
                return stage;
              }};
}

template <class K>
Planner transform_planner(const char* op) {
  return [op](const Batch& batch) {
    return std::vector{
        method_stage(hw::launch<K>(op, divide_up(batch.count, K::group) * warp_size,
                                   {batch.count, batch[field::input], batch[field::output]}))};
  };
}

/// For each parameter set. These are eighteen kernels, most of them large.
template <NttMethod Ntt>
std::array<Arithmetic, parameter_sets.size()> all_arithmetic() {
  return {arithmetic<Params(parameter_sets[0]), Ntt>(),
          arithmetic<Params(parameter_sets[1]), Ntt>(),
          arithmetic<Params(parameter_sets[2]), Ntt>()};
}

/// Every operation.
template <NttMethod Ntt>
void add_method(Registry& registry, const Variant& variant) {
  for (size_t set = 0; set < parameter_sets.size(); ++set) {
    const ParameterSet& params = parameter_sets[set];
    add_pipelines(registry, params, variant, all_arithmetic<Ntt>()[set]);
    registry.add(hw::backend, params.name, "ntt", variant,
                 transform_planner<TransformKernel<Ntt, Direction::forward>>("ntt"));
    registry.add(hw::backend, params.name, "intt", variant,
                 transform_planner<TransformKernel<Ntt, Direction::inverse>>("intt"));
  }
}

}  // namespace pqbench::PQ_TARGET::mldsa
