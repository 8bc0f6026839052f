// What a method's source file calls to put an NTT into the operations that use one.
#pragma once

#include "kernels/ntt/chains.hpp"
#include "runtime/launch.hpp"
#include "schemes/mlkem/gpu/arithmetic.hpp"

namespace pqbench::PQ_TARGET::mlkem {

template <class Pke>
Arithmetic arithmetic() {
  return {[](const KeygenArgs& args) {
            Stage stage = hw::launch_by_warp<typename Pke::Keygen>("generate-keys", args);
            stage.is_memory_bound = true;
            return stage;
          },
          [](const EncryptArgs& args) {
            return hw::launch_by_warp<typename Pke::Encrypt>("encrypt", args);
          },
          [](const EncryptArgs& args) {
            return hw::launch_by_warp<typename Pke::Reencrypt>("reencrypt", args);
          },
          [](const DecryptArgs& args) {
            return hw::launch_by_warp<typename Pke::Decrypt>("decrypt", args);
          }};
}

/// The KEM and PKE operations of every parameter set. These are twelve large kernels.
template <NttMethod Ntt, class Structure = structure::CachedSchoolbook>
void add_kem(Registry& registry, Variant variant, const char* matvec = "schoolbook-cached") {
  variant.matvec = matvec;
  add_pipelines(registry, 2, variant, arithmetic<Pke<Ntt, Structure, 2>>());
  add_pipelines(registry, 3, variant, arithmetic<Pke<Ntt, Structure, 3>>());
  add_pipelines(registry, 4, variant, arithmetic<Pke<Ntt, Structure, 4>>());
}

/// A kernel that takes PolyArgs, as one operation of every parameter set.
template <class K>
void add_poly_kernel(Registry& registry, const char* op, const Variant& variant) {
  const auto planner = [op](const Batch& batch) {
    const Items output = batch[field::output];
    const size_t polys = batch.count * output.stride / (4 * encoded_words(16));
    return std::vector{method_stage(
        hw::launch<K>(op, (polys + K::group - 1) / K::group * warp_size,
                      {polys, reinterpret_cast<const uint32_t*>(batch[field::input].base),
                       reinterpret_cast<uint32_t*>(output.base)}))};
  };
  for (const Params& params : parameter_sets) {
    registry.add(hw::backend, params.name, op, variant, planner);
  }
}

template <NttMethod Ntt, Input input>
void add_transforms(Registry& registry, const Variant& variant) {
  add_poly_kernel<TransformKernel<Ntt, Direction::forward, input>>(registry, "ntt", variant);
  add_poly_kernel<TransformKernel<Ntt, Direction::inverse, input>>(registry, "intt", variant);
  add_poly_kernel<TransformKernel<Ntt, Direction::forward, input>>(registry, "polyvec-ntt",
                                                                   variant);
}

/// The standalone transforms of residues, and their chain.
template <NttMethod Ntt>
void add_residue_transforms(Registry& registry, const Variant& variant) {
  add_transforms<Ntt, Input::residues>(registry, variant);
  add_poly_kernel<TransformChain<Ntt, transform_chain_links>>(registry, "ntt-chain", variant);
}

/// Those, for an `int16` variant, and the transforms of bytes as its `int8` twin.
template <NttMethod Ntt>
void add_standalone(Registry& registry, Variant variant) {
  add_residue_transforms<Ntt>(registry, variant);
  variant.precision = "int8";
  variant.is_default = false;
  add_transforms<Ntt, Input::bytes>(registry, variant);
}

/// Every operation.
template <NttMethod Ntt>
void add_method(Registry& registry, const Variant& variant) {
  add_kem<Ntt>(registry, variant);
  add_standalone<Ntt>(registry, variant);
}

}  // namespace pqbench::PQ_TARGET::mlkem
