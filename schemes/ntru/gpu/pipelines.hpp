// The stages of each NTRU operation, and their registration by each method. Each parameter set has
// a source file of its own, as its kernels are large.
#pragma once

#include "runtime/pipeline.hpp"
#include "schemes/common/gpu/polymul.hpp"
#include "schemes/ntru/gpu/hashing.hpp"
#include "schemes/ntru/gpu/keygen.hpp"
#include "schemes/ntru/gpu/sampling.hpp"

namespace pqbench::PQ_TARGET::ntru {

namespace inner = pqbench::ntru::inner;
using tensortru::Passes;

template <class Method>
class KemPipeline : public Pipeline {
  using R = Method::Ring;
  static constexpr Params params = params_of(R::n);
  static constexpr unsigned message_bytes = 2 * params.ternary_bytes();
  static constexpr unsigned ct_bytes = params.packed_bytes();

 public:
  using Pipeline::Pipeline;

  static void add_to(Registry& registry, const Variant& variant) {
    const auto add = [&](const char* op, void (KemPipeline::*add_stages)()) {
      registry.add(hw::backend, params.name, op, variant, planner(add_stages));
    };
    if constexpr (!ring::is_stored<Method>) {
      add("keygen", &KemPipeline::keygen);
    }
    add("encaps", &KemPipeline::encaps);
    add("decaps", &KemPipeline::decaps);
    add("pke-enc", &KemPipeline::pke_enc);
    add("pke-dec", &KemPipeline::pke_dec);
  }

 private:
  void keygen() {
    const Items coins = batch_[field::keygen_coins];
    const Items sk = batch_[field::sk];
    const auto [f, g] = sample(coins, true, sk);
    add_method_stage(hw::launch_by_warp<Keygen<Method>>(
        "product-keygen",
        {count_, f, g, coins.from(params.sampling_bytes()), batch_[field::pk], sk}));
  }

  void encaps() {
    const Items message = batch_.scratch(message_bytes);
    const auto [r, m] = sample(batch_[field::encaps_coins], false, message);
    encrypt(r, m);
    hash("hash-secret", {}, message, message_bytes, {});
  }

  void decaps() {
    const Items message = batch_.scratch(message_bytes);
    const Items status = batch_.scratch(1);
    decrypt(message, status);
    hash("hash-secret", {}, message, message_bytes, {});
    hash("hash-rejection", batch_[field::sk].from(params.sk_z_offset()), batch_[field::ct],
         ct_bytes, status);
  }

  void pke_enc() { encrypt(batch_[inner::r], batch_[inner::m]); }
  void pke_dec() { decrypt(batch_[inner::message], batch_[inner::ct_status]); }

  std::array<Items, 2> sample(Items coins, bool is_key, Items packed) {
    const Items first = batch_.scratch(R::padded);
    const Items second = batch_.scratch(R::padded);
    add(StageKind::sample,
        hw::launch_by_warp<Sample<R::n>>("sample", {count_, coins, is_key, first, second, packed}));
    return {first, second};
  }

  void encrypt(Items r, Items m) {
    const Items pk = batch_[field::pk];
    EncryptArgs args{count_, pk, r, m, batch_[field::ct], {}};
    if constexpr (ring::is_stored<Method>) {
      const Items h = batch_.scratch_for(pk, 2 * R::padded);
      args.stored = batch_.scratch(2 * R::padded);
      add_step("unpack-key", {1, Step::unpack_sum_zero, {1, {}, pk, {}, {}}, {}, h, {}});
      multiply(Passes::full_by_small(R::form), h, r, args.stored);
      add(StageKind::other, hw::launch_by_warp<Encrypt<Method>>("pack", args));
    } else {
      add_method_stage(hw::launch_by_warp<Encrypt<Method>>("product-encrypt", args));
    }
  }

  void decrypt(Items message, Items status) {
    const DecryptArgs args{count_, batch_[field::sk], batch_[field::ct], message, status};
    if constexpr (ring::is_stored<Method>) {
      const Items f_and_inverse = batch_.scratch_for(args.sk, 2 * R::padded);
      const Items h_inverse = batch_.scratch_for(args.sk, 2 * R::padded);
      const Items product = batch_.scratch(2 * R::padded);
      const Items full = batch_.scratch(2 * R::padded);
      const Items small = batch_.scratch(R::padded);
      const auto step = [&](const char* name, Step which) {
        add_step(name, {count_, which, args, product, full, small});
      };
      add_step("unpack-key", {1, Step::unpack_secret_key, args, {}, h_inverse, f_and_inverse});
      step("unpack", Step::unpack_sum_zero);
      multiply(Passes::small_by_full(R::form), f_and_inverse, full, product);
      step("reduce", Step::reduce);
      multiply(Passes::ternary_by_ternary(R::form), f_and_inverse.from(R::padded), small, product);
      step("reduce", Step::unmask);
      multiply(Passes::full_by_full(R::form), h_inverse, full, product);
      step("pack", Step::finish);
    } else {
      add_method_stage(hw::launch_by_warp<Decrypt<Method>>("product-decrypt", args));
    }
  }

  void hash(const char* name, Items prefix, Items body, unsigned bytes, Items replaces) {
    add(StageKind::hash,
        hw::launch<DeriveSecret>(name, count_,
                                 {count_, prefix, body, bytes, batch_[field::ss], replaces}));
  }

  void multiply(const Passes& passes, Items shared, Items each, Items product) {
    add(tensortru::product_stages(batch_, passes, shared, count_, each, product));
  }

  void add_step(const char* name, const StepArgs& args) {
    add(StageKind::other, hw::launch_by_warp<BetweenProducts<R::n>>(name, args));
  }
};

template <unsigned n>
void add_set(Registry& registry) {
  ring::add_methods<Ring<n>, KemPipeline>(registry, params_of(n).name);
}

}  // namespace pqbench::PQ_TARGET::ntru
