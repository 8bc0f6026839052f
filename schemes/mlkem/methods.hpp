// What a method's source file calls to put an NTT into the operations that use one.
#pragma once

#include "kernels/kyber/transform_kernel.hpp"
#include "schemes/mlkem/arithmetic.hpp"

namespace pqbench::PQ_TARGET::kyber {

template <class K>
Launch item_stage(const char* name, const typename K::Args& args) {
  return method_stage(hw::launch<K>(name, args.count * warp_size, args));
}

template <class Ntt, unsigned k>
Arithmetic arithmetic() {
  return {[](const KeygenArgs& args) { return item_stage<Keygen<Ntt, k>>("generate-keys", args); },
          [](const EncryptArgs& args) { return item_stage<Encrypt<Ntt, k>>("encrypt", args); },
          [](const EncryptArgs& args) { return item_stage<Reencrypt<Ntt, k>>("reencrypt", args); },
          [](const DecryptArgs& args) { return item_stage<Decrypt<Ntt, k>>("decrypt", args); }};
}

/// The KEM and PKE operations of every parameter set.
template <class Ntt>
void add_kem(Registry& registry, Variant variant) {
  variant.matvec = "schoolbook";
  add_pipelines(registry, 2, variant, arithmetic<Ntt, 2>());
  add_pipelines(registry, 3, variant, arithmetic<Ntt, 3>());
  add_pipelines(registry, 4, variant, arithmetic<Ntt, 4>());
}

template <class Ntt, Direction direction, Input input>
std::vector<Launch> plan_transform(const Batch& batch) {
  using K = TransformKernel<Ntt, direction, input>;
  const Items output = batch[mlkem::inner::output];
  const size_t polys = batch.count * output.stride / (4 * encoded_words(16));
  return {method_stage(
      hw::launch<K>("transform", K::groups(polys) * warp_size,
                    {polys, reinterpret_cast<const uint32_t*>(batch[mlkem::inner::input].base),
                     reinterpret_cast<uint32_t*>(output.base)}))};
}

/// The bare transforms of every parameter set.
template <class Ntt, Input input>
void add_transforms(Registry& registry, const Variant& variant) {
  for (const mlkem::Params& params : mlkem::parameter_sets) {
    registry.add(hw::backend, params.name, "ntt", variant,
                 plan_transform<Ntt, Direction::forward, input>);
    registry.add(hw::backend, params.name, "intt", variant,
                 plan_transform<Ntt, Direction::inverse, input>);
  }
}

/// A method's default variant in every operation, and its transforms of bytes.
template <class Ntt>
void add_method(Registry& registry, Variant variant) {
  variant.precision = "int16";
  add_kem<Ntt>(registry, variant);
  add_transforms<Ntt, Input::residues>(registry, variant);
  variant.precision = "int8";
  variant.is_default = false;
  add_transforms<Ntt, Input::bytes>(registry, variant);
}

}  // namespace pqbench::PQ_TARGET::kyber
