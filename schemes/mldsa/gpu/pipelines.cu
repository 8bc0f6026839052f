// The stages of each ML-DSA operation (FIPS 204, algorithms 6 to 8).
#include "kernels/codec/strings.hpp"
#include "runtime/pipeline.hpp"
#include "schemes/common/gpu/hashing.hpp"
#include "schemes/mldsa/gpu/messages.hpp"

namespace pqbench::PQ_TARGET::mldsa {
namespace {

using keccak::Field;
using keccak::Shake128;
using keccak::Shake256;
using keccak::Streams;
using ByThread = keccak::ThreadSponge<Shake256>;
using ByWarp = keccak::WarpSponge<Shake256>;

class SignaturePipeline : public Pipeline {
 public:
  SignaturePipeline(const Batch& batch, const Params& params, const Arithmetic& arithmetic,
                    Reserve reserve)
      : Pipeline(batch), params_(params), arithmetic_(arithmetic), reserve_(reserve) {}

  void keygen() {
    const Items pk = batch_[field::pk];
    const Items sk = batch_[field::sk];
    const Items seeds = expand<Shake256>(StageKind::hash, "hash-seed",
                                         {.seed = {batch_[field::keygen_coins], seed_bytes},
                                          .first_nonce = params_.k + 256 * params_.l,
                                          .bytes = 2 * seed_bytes + hash_bytes})
                            .output;
    const Streams matrix = expand_matrix(seeds);
    const Streams secrets = expand<Shake256>(StageKind::sample, "expand-secrets",
                                             {.seed = {seeds.from(seed_bytes), hash_bytes},
                                              .columns = params_.l + params_.k,
                                              .bytes = reserve_.secret});
    add_method_stage(arithmetic_.keygen({count_, seeds, matrix, secrets, pk, sk}));
    hash_key(sk.from(Params::sk_tr_offset));
  }

  void sign() {
    const Items sk = batch_[field::sk];
    const Items status = batch_[field::sign_status];
    // rnd || mu, as rho'' hashes them.
    const Items coins = batch_.scratch(seed_bytes + hash_bytes);
    const Items mu = coins.from(seed_bytes);
    add(StageKind::other,
        hw::launch_by_warp<CopyField>("pack-coins",
                                      {count_, batch_[field::sign_coins], coins, seed_bytes}));
    hash_message(sk.from(Params::sk_tr_offset), mu, status);
    const Items mask_seed = batch_.scratch(hash_bytes);
    hash("hash-seed", {.count = count_,
                       .first = {sk.from(Params::sk_key_offset), seed_bytes},
                       .second = {coins, seed_bytes + hash_bytes},
                       .output = {mask_seed, hash_bytes}});

    const Streams matrix = expand_matrix(sk);
    const SigningKeyArgs key{batch_.count_of(sk), sk, matrix,
                             batch_.scratch_for(sk, size_t{2} * params_.k * entry_bytes),
                             Items{batch_.allocate(1, sizeof(uint32_t))}};
    add(StageKind::product, arithmetic_.prepare_signing(key));
    add_method_stage(arithmetic_.sign({count_, matrix, key.secrets, mu, mask_seed, status,
                                       key.drawn, batch_.scratch(Slot(params_).bytes),
                                       reserve_.challenge, batch_[field::signature]}));
  }

  void verify() {
    const Items pk = batch_[field::pk];
    const Items signature = batch_[field::signature];
    VerifyArgs args{.count = count_, .pk = pk, .matrix = expand_matrix(pk), .signature = signature};
    const Items tr = batch_.scratch_for(pk, hash_bytes);
    hash_key(tr);
    const Items mu = batch_.scratch(hash_bytes);
    const Items message_faults = batch_.scratch(1);
    hash_message(tr, mu, message_faults);

    args.challenge = {batch_.scratch(reserve_.challenge), reserve_.challenge};
    add(StageKind::sample, hw::launch_sponges<ExpandChallenge<ByThread>, ExpandChallenge<ByWarp>>(
                               "expand-challenge", count_, 1, 1,
                               {count_, {signature, params_.commitment_bytes}, args.challenge}));
    if (pk.stride == 0) {
      args.transformed = batch_.scratch_for(pk, params_.k * poly_bytes);
      add(StageKind::product, arithmetic_.prepare_verifying({1, pk, args.transformed}));
    }
    const size_t w1_bytes = params_.k * packed_bytes(params_.w1_bits());
    args.w1 = batch_.scratch(w1_bytes);
    args.faults = batch_.scratch(1);
    add_method_stage(arithmetic_.verify(args));

    const Field recovered{batch_.scratch(params_.commitment_bytes), params_.commitment_bytes};
    hash("hash-commitment", {.count = count_,
                             .first = {mu, hash_bytes},
                             .second = {args.w1, w1_bytes},
                             .output = recovered});
    add(StageKind::other, hw::launch<Judge>("compare", count_,
                                            {count_, signature, recovered, message_faults,
                                             args.faults, batch_[field::verify_status]}));
  }

 private:
  void hash(const char* name, const keccak::XofArgs& args) {
    add(StageKind::hash, keccak::xof_stage<Shake256>(name, args));
  }

  void hash_key(Items tr) {
    const Items pk = batch_[field::pk];
    hash("hash-key", {.count = batch_.count_of(pk),
                      .first = {pk, params_.pk_bytes()},
                      .output = {tr, hash_bytes}});
  }

  void hash_message(Items tr, Items mu, Items status) {
    add(StageKind::hash, hw::launch_sponges<HashMessage<ByThread>, HashMessage<ByWarp>>(
                             "hash-message", count_, 1, 1,
                             {count_,
                              tr,
                              batch_[field::message_form],
                              {batch_[field::message], batch_[field::message_extents]},
                              {batch_[field::context], batch_[field::context_extents]},
                              mu,
                              status}));
  }

  /// Gives the streams with their place in scratch memory.
  template <class Function>
  Streams expand(StageKind kind, const char* name, Streams streams) {
    using keccak::Expand;
    const size_t count = batch_.count_of(streams.seed.items);
    const unsigned each = streams.rows * streams.columns;
    streams.output = batch_.scratch_for(streams.seed.items, size_t{each} * streams.bytes);
    add(kind, hw::launch_sponges<Expand<keccak::ThreadSponge<Function>>,
                                 Expand<keccak::WarpSponge<Function>>,
                                 Expand<keccak::SlicedSponge<Function>>>(
                  name, count, each, Function::permutations(streams.seed.bytes, streams.bytes),
                  {count, streams}));
    return streams;
  }

  /// Both keys start with rho.
  Streams expand_matrix(Items rho) {
    return expand<Shake128>(StageKind::sample, "expand-matrix",
                            {.seed = {rho, seed_bytes},
                             .rows = params_.k,
                             .columns = params_.l,
                             .bytes = reserve_.matrix});
  }

  const Params& params_;
  const Arithmetic& arithmetic_;
  Reserve reserve_;
};

}  // namespace

void add_pipelines(Registry& registry, const ParameterSet& params, const Variant& variant,
                   const Arithmetic& arithmetic, Reserve reserve) {
  for (const auto& [op, add_stages] : {std::pair{"keygen", &SignaturePipeline::keygen},
                                       std::pair{"sign", &SignaturePipeline::sign},
                                       std::pair{"verify", &SignaturePipeline::verify}}) {
    registry.add(hw::backend, params.name, op, variant,
                 Pipeline::planner(add_stages, params, arithmetic, reserve));
  }
}

}  // namespace pqbench::PQ_TARGET::mldsa
