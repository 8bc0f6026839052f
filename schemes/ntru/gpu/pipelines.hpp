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
    if constexpr (!ring::is_tensortru<Method>) {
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
    // The longer hash needs no verdict, so it can run beside the decryption.
    hash("hash-rejection", batch_[field::sk].from(params.sk_z_offset()), batch_[field::ct],
         ct_bytes, {});
    hash("hash-secret", {}, message, message_bytes, status);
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
    add_method_stage(hw::launch_by_warp<Encrypt<Method>>(
        "product-encrypt", {count_, batch_[field::pk], r, m, batch_[field::ct]}));
  }

  void decrypt(Items message, Items status) {
    add_method_stage(hw::launch_by_warp<Decrypt<Method>>(
        "product-decrypt", {count_, batch_[field::sk], batch_[field::ct], message, status}));
  }

  void hash(const char* name, Items prefix, Items body, unsigned bytes, Items is_kept) {
    const size_t depth = keccak::Sha3_256::permutations(key_bytes + bytes, key_bytes);
    add(StageKind::hash,
        hw::launch_sponges<DeriveSecret, DeriveSecretByWarp>(
            name, count_, 1, depth, {count_, prefix, body, bytes, batch_[field::ss], is_kept}));
  }
};

template <unsigned n>
void add_set(Registry& registry) {
  ring::add_methods<Ring<n>, KemPipeline>(registry, params_of(n).name);
}

}  // namespace pqbench::PQ_TARGET::ntru
