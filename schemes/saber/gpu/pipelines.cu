// The stages of each Saber operation.
#include "runtime/pipeline.hpp"
#include "schemes/common/gpu/hashing.hpp"
#include "schemes/saber/gpu/stages.hpp"

namespace pqbench::PQ_TARGET::saber {
namespace {

using keccak::hash_stage;
using keccak::Sha3_256;
using keccak::Sha3_512;
using keccak::Shake128;

class KemPipeline : public Pipeline {
 public:
  KemPipeline(const Batch& batch, const Params& params, const Arithmetic& arithmetic)
      : Pipeline(batch), params_(params), arithmetic_(arithmetic) {}

  void keygen() {
    const Items coins = batch_[field::keygen_coins];
    const Items pk = batch_[field::pk];
    const Items sk = batch_[field::sk];
    add(StageKind::hash,
        hash_stage<Shake128>("hash-seed",
                             {.count = count_, .body = coins, .digest = matrix_seed(pk)}));
    const Items matrix = sample_matrix(pk);
    const Items noise = sample_secret(coins.from(seed_bytes));
    add_method_stage(arithmetic_.keygen(
        "product-keygen", {count_, matrix, noise, pk, sk, coins.from(2 * seed_bytes)}));
    hash("hash-key", pk, params_.pk_bytes(), sk.from(params_.sk_hash_offset()));
  }

  void encaps() {
    const Items pk = batch_[field::pk];
    const Items m = batch_.scratch(seed_bytes);
    const Items pk_hash = batch_.scratch_for(pk, seed_bytes);
    const Items matrix = sample_matrix(pk);
    hash("hash-message", batch_[field::encaps_coins], seed_bytes, m);
    hash("hash-key", pk, params_.pk_bytes(), pk_hash);
    encrypt_and_derive(pk, matrix, pk_hash, m, {});
  }

  void decaps() {
    const Items sk = batch_[field::sk];
    const Items m = batch_.scratch(seed_bytes);
    const Items pk = sk.from(params_.sk_pk_offset());
    const Items matrix = sample_matrix(pk);
    add_method_stage(arithmetic_.decrypt("product-decrypt", {count_, batch_[field::ct], sk, m}));
    encrypt_and_derive(pk, matrix, sk.from(params_.sk_hash_offset()), m,
                       sk.from(params_.sk_z_offset()));
  }

  void matvec() { add_method_stage(arithmetic_.matvec("product", operands())); }
  void inner_product() { add_method_stage(arithmetic_.inner_product("product", operands())); }

 private:
  [[nodiscard]] ProductArgs operands() const {
    return {count_, batch_[field::matrix], batch_[field::input], batch_[field::output]};
  }

  /// With a rejection key, the ciphertext is compared instead of written.
  void encrypt_and_derive(Items pk, Items matrix, Items pk_hash, Items m, Items rejection) {
    const Items ct = batch_[field::ct];
    const Items key = batch_.scratch(seed_bytes);
    const Items seed = batch_.scratch(seed_bytes);
    const Items ct_hash = batch_.scratch(seed_bytes);
    add(StageKind::hash,
        hash_stage<Sha3_512>(
            "hash-seed",
            {.count = count_, .prefix = m, .body = pk_hash, .digest = key, .second_half = seed}));
    const Items noise = sample_secret(seed);
    add_method_stage(
        arithmetic_.encrypt("product-encrypt", {count_, matrix, noise, pk, m, ct, rejection, key}));
    hash("hash-ciphertext", ct, params_.ct_bytes(), ct_hash);
    add(StageKind::hash,
        hash_stage<Sha3_256>(
            "hash-secret",
            {.count = count_, .prefix = key, .body = ct_hash, .digest = batch_[field::ss]}));
  }

  [[nodiscard]] Items matrix_seed(Items pk) const { return pk.from(params_.vector_bytes(p_bits)); }

  Items sample_matrix(Items pk) {
    return expand("sample-matrix", matrix_seed(pk), params_.matrix_bytes());
  }

  Items sample_secret(Items seed) {
    return expand("sample-noise", seed, params_.vector_bytes(params_.mu));
  }

  Items expand(const char* name, Items seed, size_t bytes) {
    const Items stream = batch_.scratch_for(seed, bytes);
    add(StageKind::sample, keccak::xof_stage<Shake128>(name, {.count = batch_.count_of(seed),
                                                              .first = {seed, seed_bytes},
                                                              .output = {stream, bytes}}));
    return stream;
  }

  void hash(const char* name, Items message, size_t bytes, Items digest) {
    add(StageKind::hash, hash_stage<Sha3_256>(name, {.count = batch_.count_of(message),
                                                     .body = message,
                                                     .body_bytes = bytes,
                                                     .digest = digest}));
  }

  const Params& params_;
  const Arithmetic& arithmetic_;
};

}  // namespace

void add_pipelines(Registry& registry, const Params& params, const Variant& variant,
                   const Arithmetic& arithmetic) {
  const auto add = [&](const char* op, void (KemPipeline::*add_stages)()) {
    registry.add(hw::backend, params.name, op, variant,
                 Pipeline::planner(add_stages, params, arithmetic));
  };
  add("keygen", &KemPipeline::keygen);
  add("encaps", &KemPipeline::encaps);
  add("decaps", &KemPipeline::decaps);
  add("matvec", &KemPipeline::matvec);
  add("inner-product", &KemPipeline::inner_product);
}

}  // namespace pqbench::PQ_TARGET::saber
