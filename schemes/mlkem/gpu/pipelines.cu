// The stages of each ML-KEM and Kyber operation (FIPS 203, algorithms 13 to 18). Hashing wants a
// thread for each state and arithmetic a warp for each item, so they are separate launches.
#include "kernels/sample/noise.hpp"
#include "kernels/sample/uniform_sliced.hpp"
#include "runtime/pipeline.hpp"
#include "schemes/common/gpu/hashing.hpp"
#include "schemes/mlkem/gpu/stages.hpp"

namespace pqbench::PQ_TARGET::mlkem {
namespace {

using keccak::hash_stage;
using keccak::Sha3_256;
using keccak::Sha3_512;
using keccak::Shake256;

class KemPipeline : public Pipeline {
 public:
  KemPipeline(const Batch& batch, const Params& params, const Arithmetic& arithmetic)
      : Pipeline(batch), params_(params), arithmetic_(arithmetic) {}

  void keygen() {
    const Items coins = batch_[field::keygen_coins];
    const Items sk = batch_[field::sk];
    generate_keys(coins, sk, coins.from(seed_bytes));
    hash_key(sk.from(params_.sk_hash_offset()));
  }

  void encaps() {
    const Items pk = batch_[field::pk];
    const Items matrix = sample_matrix(pk, true);
    Items m = batch_[field::encaps_coins];
    if (params_.round3) {
      const Items coins = std::exchange(m, batch_.scratch(seed_bytes));
      add(StageKind::hash,
          hash_stage<Sha3_256>("hash-message", {.count = count_, .body = coins, .digest = m}));
    }
    const Items pk_hash = batch_.scratch_for(pk, seed_bytes);
    hash_key(pk_hash);
    EncryptArgs args = prepare_encryption(pk, matrix, m, derive_coins(m, pk_hash));
    args.key = key();
    args.status = params_.round3 ? Items{} : batch_[field::pk_status];
    add_method_stage(arithmetic_.encrypt(args));
    derive_round3_secret();
  }

  void decaps() {
    const Items sk = batch_[field::sk];
    const Items pk = sk.from(params_.sk_pk_offset());
    const Items m = batch_.scratch(seed_bytes);
    Items rejection = sk.from(params_.sk_z_offset());
    if (!params_.round3) {
      const Items z = std::exchange(rejection, batch_.scratch(seed_bytes));
      add(StageKind::hash,
          hash_stage<Shake256>("hash-ciphertext", {.count = count_,
                                                   .prefix = z,
                                                   .body = batch_[field::ct],
                                                   .body_bytes = params_.ct_bytes(),
                                                   .digest = rejection}));
    }
    const Items matrix = sample_matrix(pk, true);
    decrypt(sk, m);
    const Items r = derive_coins(m, sk.from(params_.sk_hash_offset()));
    EncryptArgs args = prepare_encryption(pk, matrix, m, r);
    args.key = key();
    args.rejection = rejection;
    add_method_stage(arithmetic_.reencrypt(args));
    derive_round3_secret();
  }

  void pke_keygen() { generate_keys(batch_[inner::d], batch_[inner::sk], {}); }

  void pke_enc() {
    const Items pk = batch_[field::pk];
    const EncryptArgs args =
        prepare_encryption(pk, sample_matrix(pk, true), batch_[inner::m], batch_[inner::r]);
    add_method_stage(arithmetic_.encrypt(args));
  }

  void pke_dec() { decrypt(batch_[inner::sk], batch_[inner::m]); }

 private:
  void generate_keys(Items d, Items sk, Items z) {
    const Items pk = batch_[field::pk];
    const Items sigma = batch_.scratch(seed_bytes);
    add(StageKind::hash,
        hash_stage<Sha3_512>("hash-seed",
                             {.count = count_,
                              .body = d,
                              .trailing_byte = params_.round3 ? -1 : static_cast<int>(params_.k),
                              .digest = pk.from(params_.vector_bytes()),
                              .second_half = sigma}));
    const Items matrix = sample_matrix(pk, false);
    const Items noise = expand_noise(sigma, 2 * params_.k, 0);
    add_method_stage(arithmetic_.keygen({count_, matrix, noise, pk, sk, z}));
  }

  EncryptArgs prepare_encryption(Items pk, Items matrix, Items m, Items r) {
    const Items noise = expand_noise(r, params_.k, params_.k + 1);
    return {count_, matrix, noise, pk, m, batch_[field::ct]};
  }

  void decrypt(Items sk, Items m) {
    add_method_stage(arithmetic_.decrypt({count_, sk, batch_[field::ct], m}));
  }

  void hash_key(Items digest) {
    const Items pk = batch_[field::pk];
    add(StageKind::hash, hash_stage<Sha3_256>("hash-key", {.count = batch_.count_of(pk),
                                                           .body = pk,
                                                           .body_bytes = params_.pk_bytes(),
                                                           .digest = digest}));
  }

  /// (K, r) = G(m || h). K goes to the shared secret's place, where later stages may replace it.
  Items derive_coins(Items m, Items pk_hash) {
    const Items r = batch_.scratch(seed_bytes);
    add(StageKind::hash,
        hash_stage<Sha3_512>(
            "hash-seed",
            {.count = count_, .prefix = m, .body = pk_hash, .digest = key(), .second_half = r}));
    return r;
  }

  /// Kyber's shared secret is J(K || H(c)).
  void derive_round3_secret() {
    if (!params_.round3) {
      return;
    }
    const Items ct_hash = batch_.scratch(seed_bytes);
    add(StageKind::hash, hash_stage<Sha3_256>("hash-ciphertext", {.count = count_,
                                                                  .body = batch_[field::ct],
                                                                  .body_bytes = params_.ct_bytes(),
                                                                  .digest = ct_hash}));
    add(StageKind::hash,
        hash_stage<Shake256>(
            "hash-secret",
            {.count = count_, .prefix = key(), .body = ct_hash, .digest = batch_[field::ss]}));
  }

  /// Where K lies: in the output, unless Kyber's last hash has yet to read it.
  Items key() {
    if (key_.base == nullptr) {
      key_ = params_.round3 ? batch_.scratch(seed_bytes) : batch_[field::ss];
    }
    return key_;
  }

  /// The bytes behind `first` polynomials of width eta1, then `second` of width eta2.
  Items expand_noise(Items seed, unsigned first, unsigned second) {
    const size_t first_bytes = size_t{64} * params_.eta1 * first;
    const Items noise = batch_.scratch(first_bytes + size_t{64} * Sizes::eta2 * second);
    if (params_.eta1 == Sizes::eta2) {
      add_noise<2>("sample-noise", seed, 0, first + second, noise);
      return noise;
    }
    if (second != 0) {
      add_noise<2>("sample-noise", seed, first, second, noise.from(first_bytes));
    }
    add_noise<3>("sample-wide-noise", seed, 0, first, noise);
    return noise;
  }

  template <unsigned eta>
  void add_noise(const char* name, Items seed, unsigned first_nonce, unsigned polys, Items noise) {
    add(StageKind::sample, hw::launch_sponges<ExpandNoise<eta, keccak::ThreadSponge<Shake256>>,
                                              ExpandNoise<eta, keccak::WarpSponge<Shake256>>,
                                              ExpandNoise<eta, keccak::SlicedSponge<Shake256>>>(
                               name, count_, polys, Shake256::permutations(seed_bytes, 64 * eta),
                               {count_, polys, first_nonce, seed, noise}));
  }

  Items sample_matrix(Items pk, bool transposed) {
    const unsigned entries = params_.k * params_.k;
    const size_t count = batch_.count_of(pk);
    const Items matrix = batch_.scratch_for(pk, entries * poly_bytes);
    add(StageKind::sample,
        hw::launch_sponges<SampleMatrix, SampleMatrix::ByWarp, SampleSliced>(
            "sample-matrix", count, entries, SampleMatrix::usual_blocks,
            {count, params_.k, transposed, pk.from(params_.vector_bytes()), matrix.base}));
    return matrix;
  }

  const Params& params_;
  const Arithmetic& arithmetic_;
  Items key_;
};

}  // namespace

void add_pipelines(Registry& registry, unsigned k, const Variant& variant,
                   const Arithmetic& arithmetic) {
  const std::array operations{std::pair{"keygen", &KemPipeline::keygen},
                              std::pair{"encaps", &KemPipeline::encaps},
                              std::pair{"decaps", &KemPipeline::decaps},
                              std::pair{"pke-keygen", &KemPipeline::pke_keygen},
                              std::pair{"pke-enc", &KemPipeline::pke_enc},
                              std::pair{"pke-dec", &KemPipeline::pke_dec}};
  for (const Params& params : parameter_sets) {
    if (params.k != k) {
      continue;
    }
    for (const auto& [op, add_stages] : operations) {
      registry.add(hw::backend, params.name, op, variant,
                   Pipeline::planner(add_stages, params, arithmetic));
    }
  }
}

}  // namespace pqbench::PQ_TARGET::mlkem
