// The stages of each FrodoKEM operation, and their registration by each method. With a key per
// item, A never exists whole: the products generate it as they go.
#include "kernels/codec/strings.hpp"
#include "kernels/hash/xof.hpp"
#include "runtime/catalogue.hpp"
#include "schemes/frodo/gpu/formats.hpp"

namespace pqbench::PQ_TARGET::frodo {
namespace {

using keccak::Field;
using pqbench::frodo::Params;
using pqbench::frodo::seed_a_bytes;

/// Takes `count` in items, and gives each its kernel's number of warps.
template <class K>
Launch in_pieces(const char* name, ProductArgs args) {
  args.pieces = K::pieces(args.n, args.columns);
  args.count *= args.pieces;
  return hw::launch_by_warp<K>(name, args);
}

using Launcher = Launch (*)(const char* name, ProductArgs args);

/// The kernels of one method and one generator.
struct Products {
  Launcher stored;
  Launcher generated;
  Launcher transposed;
  Launcher expand;
};

template <class Method, class Generator>
Products products_for() {
  return {in_pieces<StoredProduct<Method>>, in_pieces<GeneratedProduct<Method, Generator>>,
          in_pieces<TransposedProduct<Method, Generator>>, in_pieces<ExpandMatrix<Generator>>};
}

class Pipeline {
 public:
  static void add_to(Registry& registry, const Params& params, const Products& products,
                     const Variant& variant) {
    for (const auto& [op, stages] :
         {std::pair{"keygen", &Pipeline::keygen}, std::pair{"encaps", &Pipeline::encaps},
          std::pair{"decaps", &Pipeline::decaps}}) {
      registry.add(hw::backend, params.name(), op, variant,
                   [params, products, add_stages = stages](const Batch& batch) {
                     Pipeline pipeline(params, products, batch);
                     (pipeline.*add_stages)();
                     return std::move(pipeline.launches_);
                   });
    }
  }

 private:
  Pipeline(const Params& params, const Products& products, const Batch& batch)
      : params_(params),
        products_(products),
        batch_(batch),
        count_(batch.count),
        secret_bytes_(params.secret_bytes()),
        strip_(params.strip()) {}

  void keygen() {
    const Items coins = batch_[field::keygen_coins];
    const Items pk = batch_[field::pk];
    const Items sk = batch_[field::sk];
    const Field noise_seed{coins.from(secret_bytes_), params_.noise_seed_bytes()};
    shake("hash-seed", {.first = {noise_seed.items.from(noise_seed.bytes), seed_a_bytes},
                        .output = {pk, seed_a_bytes}});
    const Items noise = sample_noise(pqbench::frodo::keygen_domain, noise_seed, 2 * strip_);

    const Items product = batch_.scratch(2 * strip_);
    multiply_by_a(products_.transposed, noise, pk, product);
    add<AddAndPack>("pack-key", {count_,
                                 params_,
                                 strip_,
                                 {product, 2},
                                 true,
                                 noise.from(2 * strip_),
                                 {},
                                 pk.from(seed_a_bytes)});

    add<CopyField>("pack-rejection-key", {count_, coins, sk, secret_bytes_});
    add<CopyField>("pack-key-copy", {count_, pk, sk.from(secret_bytes_), params_.pk_bytes()});
    add<CopyField>("pack-secret", {count_, noise, sk.from(params_.sk_matrix_offset()), 2 * strip_});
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
    add<DecodeMessage>("unpack-message",
                       {count_, params_, ct.from(params_.packed_bytes(strip_)), mask, coins});
    copy_salt("unpack-salt", ct.from(params_.ct_salt_offset()), coins.from(secret_bytes_));

    const Items again = batch_.scratch(params_.ct_bytes());
    const Items key =
        encrypt(sk.from(secret_bytes_), sk.from(params_.sk_hash_offset()), coins, again);
    add<CompareAndSelect>("compare",
                          {count_, ct, again, params_.ct_bytes(), key, sk, secret_bytes_});
    hash_secret(key);
  }

  /// Writes the ciphertext for mu || salt, and gives where its key k lies.
  Items encrypt(Items pk, Items pk_hash, Items coins, Items ct) {
    const size_t seed_bytes = params_.noise_seed_bytes();
    const Items derived = batch_.scratch(seed_bytes + secret_bytes_);
    shake("hash-seed", {.first = {pk_hash, secret_bytes_},
                        .second = {coins, params_.encaps_coin_bytes()},
                        .output = {derived, seed_bytes + secret_bytes_}});
    const Items noise =
        sample_noise(pqbench::frodo::encaps_domain, {derived, seed_bytes}, 2 * strip_ + square);

    const Strided b = times_a(noise, pk);
    const Items v = narrow_product("product-key", noise, pk.from(seed_a_bytes), false);
    add<AddAndPack>("pack-ciphertext",
                    {count_, params_, strip_, b, false, noise.from(2 * strip_), {}, ct});
    add<AddAndPack>("pack-message", {count_,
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
      launches_.push_back(
          products_.expand("sample-matrix", {.count = 1, .n = n, .full = seed, .output = a}));
      multiply_by_a(products_.stored, small, a, product);
      return {product, 2};
    }
    const Items sums = batch_.scratch(4 * strip_);
    add<CopyField>("product-clear", {count_, {}, sums, 4 * strip_});
    multiply_by_a(products_.generated, small, seed, sums);
    return {sums, 4};
  }

  /// The 8 x 8 product with a packed n x 8 matrix, or with the transpose of a packed 8 x n one.
  Items narrow_product(const char* name, Items small, Items packed, bool transposes) {
    const Items matrix = batch_.scratch_for(packed, 2 * strip_);
    const Items product = batch_.scratch(2 * square);
    add<Unpack>(transposes ? "unpack-ciphertext" : "unpack-key",
                {batch_.count_of(packed), params_, packed, transposes, matrix});
    launches_.push_back(products_.stored(name, product_args(small, matrix, n_bar, product)));
    return product;
  }

  void multiply_by_a(Launcher product, Items small, Items a, Items output) {
    launches_.push_back(
        method_stage(product("product-matrix", product_args(small, a, params_.n, output))));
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
    shake("sample-stream",
          {.leading_byte = domain, .first = seed, .output = {stream, 2 * entries}});
    add<SampleNoise>("sample-noise", {count_, params_, stream, samples, entries});
    return samples;
  }

  void hash_key(Items pk, Items digest) {
    shake("hash-key", {.first = {pk, params_.pk_bytes()}, .output = {digest, secret_bytes_}});
  }

  void hash_secret(Items key) {
    shake("hash-secret", {.first = {batch_[field::ct], params_.ct_bytes()},
                          .second = {key, secret_bytes_},
                          .output = {batch_[field::ss], secret_bytes_}});
  }

  void shake(const char* name, keccak::XofArgs args) {
    args.count = batch_.count_of(args.output.items);
    launches_.push_back(params_.hashes_with_shake128()
                            ? keccak::xof_stage<keccak::Shake128>(name, args)
                            : keccak::xof_stage<keccak::Shake256>(name, args));
  }

  void copy_salt(const char* name, Items from, Items to) {
    if (params_.is_salted) {
      add<CopyField>(name, {count_, from, to, params_.salt_bytes()});
    }
  }

  template <class K>
  void add(const char* name, const typename K::Args& args) {
    launches_.push_back(hw::launch_by_warp<K>(name, args));
  }

  const Params& params_;
  const Products& products_;
  const Batch& batch_;
  size_t count_;
  size_t secret_bytes_;
  unsigned strip_;
  std::vector<Launch> launches_;
};

std::vector<Launch> plan_matmul(const Level& level, Launcher product, Launcher reorder,
                                const Batch& batch) {
  const unsigned n = level.n;
  std::vector<Launch> launches;
  Items matrix = batch[field::matrix];
  if (reorder != nullptr) {
    const Items given = std::exchange(matrix, batch.scratch_for(matrix, size_t{2} * n * n));
    launches.push_back(reorder(
        "reorder",
        {.count = batch.count_of(given), .n = n, .columns = n, .full = given, .output = matrix}));
  }
  launches.push_back(method_stage(product("product", {.count = batch.count,
                                                      .n = n,
                                                      .columns = n,
                                                      .small = {batch[field::input], 1},
                                                      .full = matrix,
                                                      .output = batch[field::output],
                                                      .mask = (1U << level.q_bits) - 1})));
  return launches;
}

void add_matmul(Registry& registry, const Variant& variant, Launcher product,
                Launcher reorder = nullptr) {
  for (const Params& params : pqbench::frodo::parameter_sets()) {
    registry.add(hw::backend, params.name(), "matmul", variant,
                 [=](const Batch& batch) { return plan_matmul(params, product, reorder, batch); });
  }
}

template <class Method>
void add_method(Registry& registry, const Variant& variant) {
  for (const Params& params : pqbench::frodo::parameter_sets()) {
    Pipeline::add_to(
        registry, params,
        params.uses_aes ? products_for<Method, AesRow>() : products_for<Method, ShakeRow>(),
        variant);
  }
  add_matmul(registry, variant, in_pieces<StoredProduct<Method>>);
}

const Registration registration(Registration::Of::implementations, [](Registry& registry) {
  add_method<Schoolbook>(registry, {.method = "schoolbook", .precision = "int32"});
  add_method<Dp2a<>>(registry, {.method = "dp2a", .precision = "int16"});
  add_method<Tensor>(registry, {.method = "tensor", .precision = "int16"});
  add_matmul(registry, {.method = "dp2a-reordered", .precision = "int16"},
             in_pieces<StoredProduct<Dp2a<Pairing::reordered>>>, in_pieces<ReorderPairs>);
  add_matmul(registry, {.method = "dp2a-two-pass", .precision = "int16"},
             in_pieces<TwoPassProduct>);
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::frodo
