// The stages of each Saber operation, and their registration by each method.
#include "kernels/hash/xof.hpp"
#include "runtime/catalogue.hpp"
#include "runtime/pipeline.hpp"
#include "schemes/saber/gpu/arithmetic.hpp"

namespace pqbench::PQ_TARGET::saber {
namespace {

using keccak::hash_stage;
using keccak::Sha3_256;
using keccak::Sha3_512;
using keccak::Shake128;

template <class Method, unsigned l>
class Pipeline : public StageList {
  using Own = Kernels<Method, l>;
  static constexpr Params params = Own::params;

 public:
  using StageList::StageList;

  static void add_to(Registry& registry, const Variant& variant) {
    const auto add = [&](const char* op, void (Pipeline::*add_stages)()) {
      registry.add(hw::backend, params.name, op, variant, planner(add_stages));
    };
    add("keygen", &Pipeline::keygen);
    add("encaps", &Pipeline::encaps);
    add("decaps", &Pipeline::decaps);
    add("matvec", &Pipeline::bare<l, q_bits>);
    add("inner-product", &Pipeline::bare<1, p_bits>);
  }

 private:
  void keygen() {
    const Items coins = batch_[field::keygen_coins];
    const Items pk = batch_[field::pk];
    const Items sk = batch_[field::sk];
    add(hash_stage<Shake128>("hash-seed",
                             {.count = count_, .body = coins, .digest = matrix_seed(pk)}));
    const Items matrix = sample_matrix(pk);
    const Items noise = sample_secret(coins.from(seed_bytes));
    add_product<typename Own::Keygen>("product-keygen",
                                      {count_, matrix, noise, pk, sk, coins.from(2 * seed_bytes)});
    launches_.back().joins = true;
    hash("hash-key", pk, params.pk_bytes(), sk.from(params.sk_hash_offset()));
  }

  void encaps() {
    const Items pk = batch_[field::pk];
    const Items m = batch_.scratch(seed_bytes);
    const Items pk_hash = batch_.scratch_for(pk, seed_bytes);
    const Items matrix = sample_matrix(pk);
    hash("hash-message", batch_[field::encaps_coins], seed_bytes, m);
    hash("hash-key", pk, params.pk_bytes(), pk_hash);
    encrypt_and_derive(pk, matrix, pk_hash, m, {});
  }

  void decaps() {
    const Items sk = batch_[field::sk];
    const Items m = batch_.scratch(seed_bytes);
    const Items pk = sk.from(params.sk_pk_offset());
    const Items matrix = sample_matrix(pk);
    add_product<typename Own::Decrypt>("product-decrypt", {count_, batch_[field::ct], sk, m});
    encrypt_and_derive(pk, matrix, sk.from(params.sk_hash_offset()), m,
                       sk.from(params.sk_z_offset()));
  }

  template <unsigned rows, unsigned bits>
  void bare() {
    add_product<typename Own::template Bare<rows, bits>>(
        "product", {count_, batch_[field::matrix], batch_[field::input], batch_[field::output]});
  }

  /// With a rejection key, the ciphertext is compared instead of written.
  void encrypt_and_derive(Items pk, Items matrix, Items pk_hash, Items m, Items rejection) {
    const Items ct = batch_[field::ct];
    const Items key = batch_.scratch(seed_bytes);
    const Items seed = batch_.scratch(seed_bytes);
    const Items ct_hash = batch_.scratch(seed_bytes);
    add(hash_stage<Sha3_512>(
        "hash-seed",
        {.count = count_, .prefix = m, .body = pk_hash, .digest = key, .second_half = seed}));
    const Items noise = sample_secret(seed);
    add_product<typename Own::Encrypt>("product-encrypt",
                                       {count_, matrix, noise, pk, m, ct, rejection, key});
    launches_.back().joins = true;
    hash("hash-ciphertext", ct, params.ct_bytes(), ct_hash);
    add(hash_stage<Sha3_256>(
        "hash-secret",
        {.count = count_, .prefix = key, .body = ct_hash, .digest = batch_[field::ss]}));
  }

  static Items matrix_seed(Items pk) { return pk.from(params.vector_bytes(p_bits)); }

  /// It needs only the public seed, so it runs beside the stages that follow.
  Items sample_matrix(Items pk) {
    const Items matrix = expand("sample-matrix", matrix_seed(pk), params.matrix_bytes());
    launches_.back().branch = 1;
    return matrix;
  }

  Items sample_secret(Items seed) {
    return expand("sample-noise", seed, params.vector_bytes(params.mu));
  }

  Items expand(const char* name, Items seed, size_t bytes) {
    const Items stream = batch_.scratch_for(seed, bytes);
    add(keccak::xof_stage<Shake128>(
        name,
        {.count = batch_.count_of(seed), .first = {seed, seed_bytes}, .output = {stream, bytes}}));
    return stream;
  }

  void hash(const char* name, Items message, size_t bytes, Items digest) {
    add(hash_stage<Sha3_256>(name, {.count = batch_.count_of(message),
                                    .body = message,
                                    .body_bytes = bytes,
                                    .digest = digest}));
  }
};

template <class Method>
void add_method(Registry& registry, const Variant& variant) {
  Pipeline<Method, 2>::add_to(registry, variant);
  Pipeline<Method, 3>::add_to(registry, variant);
  Pipeline<Method, 4>::add_to(registry, variant);
}

const Registration registration(Registration::Of::implementations, [](Registry& registry) {
  add_method<Schoolbook>(registry, {.method = "schoolbook", .precision = "int32"});
  add_method<Dp2a>(registry, {.method = "dp2a", .precision = "int16"});
  add_method<Tensor>(registry, {.method = "tensor", .precision = "int16"});
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::saber
