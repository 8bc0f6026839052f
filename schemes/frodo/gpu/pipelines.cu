// The stages of each FrodoKEM operation. With a key per item, A never exists whole: the products
// generate it as they go.
#include "kernels/codec/strings.hpp"
#include "runtime/pipeline.hpp"
#include "schemes/common/gpu/hashing.hpp"
#include "schemes/frodo/gpu/formats.hpp"

namespace pqbench::PQ_TARGET::frodo {
namespace {

using keccak::Field;

class KemPipeline : public Pipeline {
 public:
  KemPipeline(const Batch& batch, const Params& params, const Products& products)
      : Pipeline(batch),
        params_(params),
        products_(products),
        secret_bytes_(params.secret_bytes()),
        strip_(params.strip()) {}

  void keygen() {
    const Items coins = batch_[field::keygen_coins];
    const Items pk = batch_[field::pk];
    const Items sk = batch_[field::sk];
    const Field noise_seed{coins.from(secret_bytes_), params_.noise_seed_bytes()};
    shake(StageKind::hash, "hash-seed",
          {.first = {noise_seed.items.from(noise_seed.bytes), seed_a_bytes},
           .output = {pk, seed_a_bytes}});
    const Items noise = sample_noise(keygen_domain, noise_seed, 2 * strip_);

    const Items product = batch_.scratch(2 * strip_);
    multiply_by_a(products_.transposed, noise, pk, product);
    add_by_warp<AddAndPack>("pack-key", {count_,
                                         params_,
                                         strip_,
                                         {product, 2},
                                         true,
                                         noise.from(2 * strip_),
                                         {},
                                         pk.from(seed_a_bytes)});

    add_by_warp<CopyField>("pack-rejection-key", {count_, coins, sk, secret_bytes_});
    add_by_warp<CopyField>("pack-key-copy",
                           {count_, pk, sk.from(secret_bytes_), params_.pk_bytes()});
    add_by_warp<CopyField>("pack-secret",
                           {count_, noise, sk.from(params_.sk_matrix_offset()), 2 * strip_});
    hash_key(pk, sk.from(params_.sk_hash_offset()));
  }

  void encaps() {
    const Items pk = batch_[field::pk];
    const Items pk_hash = batch_.scratch_for(pk, secret_bytes_);
    hash_key(pk, pk_hash);
    hash_secret(encrypt(pk, pk_hash, batch_[field::encaps_coins], batch_[field::ct]));
  }

  void decaps() {
    const Items sk = batch_[field::sk];
    const Items ct = batch_[field::ct];
    const Items coins = batch_.scratch(params_.encaps_coin_bytes());
    const Items mask =
        narrow_product("product-decrypt", sk.from(params_.sk_matrix_offset()), ct, true);
    add_by_warp<DecodeMessage>(
        "unpack-message", {count_, params_, ct.from(params_.packed_bytes(strip_)), mask, coins});
    copy_salt("unpack-salt", ct.from(params_.ct_salt_offset()), coins.from(secret_bytes_));

    const Items again = batch_.scratch(params_.ct_bytes());
    const Items key =
        encrypt(sk.from(secret_bytes_), sk.from(params_.sk_hash_offset()), coins, again);
    add_by_warp<CompareAndSelect>("compare",
                                  {count_, ct, again, params_.ct_bytes(), key, sk, secret_bytes_});
    hash_secret(key);
  }

 private:
  /// Writes the ciphertext for mu || salt, and gives where its key k lies.
  Items encrypt(Items pk, Items pk_hash, Items coins, Items ct) {
    const size_t seed_bytes = params_.noise_seed_bytes();
    const Items derived = batch_.scratch(seed_bytes + secret_bytes_);
    shake(StageKind::hash, "hash-seed",
          {.first = {pk_hash, secret_bytes_},
           .second = {coins, params_.encaps_coin_bytes()},
           .output = {derived, seed_bytes + secret_bytes_}});
    const Items noise = sample_noise(encaps_domain, {derived, seed_bytes}, 2 * strip_ + square);

    const Strided b = times_a(noise, pk);
    const Items v = narrow_product("product-key", noise, pk.from(seed_a_bytes), false);
    add_by_warp<AddAndPack>("pack-ciphertext",
                            {count_, params_, strip_, b, false, noise.from(2 * strip_), {}, ct});
    add_by_warp<AddAndPack>("pack-message", {count_,
                                             params_,
                                             square,
                                             {v, 2},
                                             false,
                                             noise.from(4 * strip_),
                                             coins,
                                             ct.from(params_.packed_bytes(strip_))});
    copy_salt("pack-salt", coins.from(secret_bytes_), ct.from(params_.ct_salt_offset()));
    return derived.from(seed_bytes);
  }

  /// A shared key's matrix is expanded once for the batch.
  Strided times_a(Items small, Items seed) {
    const unsigned n = params_.n;
    if (seed.stride == 0) {
      const Items a = batch_.scratch_for(seed, size_t{2} * n * n);
      const Items product = batch_.scratch(2 * strip_);
      add(StageKind::sample,
          products_.expand("sample-matrix", {.count = 1, .n = n, .full = seed, .output = a}));
      multiply_by_a(products_.stored, small, a, product);
      return {product, 2};
    }
    const Items sums = batch_.scratch(4 * strip_);
    add_by_warp<CopyField>("product-clear", {count_, {}, sums, 4 * strip_}, StageKind::product);
    multiply_by_a(products_.generated, small, seed, sums);
    return {sums, 4};
  }

  /// The 8 x 8 product with a packed n x 8 matrix, or with the transpose of a packed 8 x n one.
  Items narrow_product(const char* name, Items small, Items packed, bool transposes) {
    const Items matrix = batch_.scratch_for(packed, 2 * strip_);
    const Items product = batch_.scratch(2 * square);
    add_by_warp<Unpack>(transposes ? "unpack-ciphertext" : "unpack-key",
                        {batch_.count_of(packed), params_, packed, transposes, matrix});
    add(StageKind::product, products_.stored(name, product_args(small, matrix, n_bar, product)));
    return product;
  }

  void multiply_by_a(MakeStage product, Items small, Items a, Items output) {
    add_method_stage(product("product-matrix", product_args(small, a, params_.n, output)));
  }

  [[nodiscard]] ProductArgs product_args(Items small, Items full, unsigned columns,
                                         Items output) const {
    return {.count = count_,
            .n = params_.n,
            .columns = columns,
            .small = {small, 2},
            .full = full,
            .output = output};
  }

  Items sample_noise(uint8_t domain, Field seed, unsigned entries) {
    const Items stream = batch_.scratch(2 * entries);
    const Items samples = batch_.scratch(2 * entries);
    shake(StageKind::sample, "sample-stream",
          {.leading_byte = domain, .first = seed, .output = {stream, 2 * entries}});
    add_by_warp<SampleNoise>("sample-noise", {count_, params_, stream, samples, entries},
                             StageKind::sample);
    return samples;
  }

  void hash_key(Items pk, Items digest) {
    shake(StageKind::hash, "hash-key",
          {.first = {pk, params_.pk_bytes()}, .output = {digest, secret_bytes_}});
  }

  void hash_secret(Items key) {
    shake(StageKind::hash, "hash-secret",
          {.first = {batch_[field::ct], params_.ct_bytes()},
           .second = {key, secret_bytes_},
           .output = {batch_[field::ss], secret_bytes_}});
  }

  void shake(StageKind kind, const char* name, keccak::XofArgs args) {
    args.count = batch_.count_of(args.output.items);
    add(kind, params_.hashes_with_shake128() ? keccak::xof_stage<keccak::Shake128>(name, args)
                                             : keccak::xof_stage<keccak::Shake256>(name, args));
  }

  void copy_salt(const char* name, Items from, Items to) {
    if (params_.is_salted) {
      add_by_warp<CopyField>(name, {count_, from, to, params_.salt_bytes()});
    }
  }

  template <class K>
  void add_by_warp(const char* name, const typename K::Args& args,
                   StageKind kind = StageKind::other) {
    add(kind, hw::launch_by_warp<K>(name, args));
  }

  const Params& params_;
  const Products& products_;
  size_t secret_bytes_;
  unsigned strip_;
};

class MatmulPipeline : public Pipeline {
 public:
  MatmulPipeline(const Batch& batch, const Level& level, MakeStage product, MakeStage reorder)
      : Pipeline(batch), level_(level), product_(product), reorder_(reorder) {}

  void multiply() {
    const unsigned n = level_.n;
    Items matrix = batch_[field::matrix];
    if (reorder_ != nullptr) {
      const Items given = std::exchange(matrix, batch_.scratch_for(matrix, size_t{2} * n * n));
      add(StageKind::other, reorder_("reorder", {.count = batch_.count_of(given),
                                                 .n = n,
                                                 .columns = n,
                                                 .full = given,
                                                 .output = matrix}));
    }
    add_method_stage(product_("product", {.count = count_,
                                          .n = n,
                                          .columns = n,
                                          .small = {batch_[field::input], 1},
                                          .full = matrix,
                                          .output = batch_[field::output],
                                          .mask = (1U << level_.q_bits) - 1}));
  }

 private:
  const Level& level_;
  MakeStage product_;
  MakeStage reorder_;
};

}  // namespace

void add_pipelines(Registry& registry, const Params& params, const Variant& variant,
                   const Products& products) {
  const auto add = [&](const char* op, void (KemPipeline::*add_stages)()) {
    registry.add(hw::backend, params.name(), op, variant,
                 Pipeline::planner(add_stages, params, products));
  };
  add("keygen", &KemPipeline::keygen);
  add("encaps", &KemPipeline::encaps);
  add("decaps", &KemPipeline::decaps);
}

void add_matmul(Registry& registry, const Variant& variant, MakeStage product, MakeStage reorder) {
  for (const Params& params : parameter_sets()) {
    registry.add(hw::backend, params.name(), "matmul", variant,
                 Pipeline::planner(&MatmulPipeline::multiply, params, product, reorder));
  }
}

}  // namespace pqbench::PQ_TARGET::frodo
