// The stages of each LAC operation, and their registration by each method.
#include "kernels/codec/bch.hpp"
#include "kernels/codec/strings.hpp"
#include "runtime/pipeline.hpp"
#include "schemes/common/gpu/polymul.hpp"
#include "schemes/lac/gpu/arithmetic.hpp"
#include "schemes/lac/gpu/sampling.hpp"

namespace pqbench::PQ_TARGET::lac {
namespace {

template <size_t set>
struct Set {
  static constexpr Params params = pqbench::lac::parameter_sets[set];
  static constexpr unsigned n = params.n;

  template <class Method>
  class KemPipeline : public Pipeline {
   public:
    using Pipeline::Pipeline;

    static void add_to(Registry& registry, const Variant& variant) {
      if constexpr (!ring::is_tensortru<Method>) {
        registry.add(hw::backend, params.name, "keygen", variant, planner(&KemPipeline::keygen));
      }
      registry.add(hw::backend, params.name, "encaps", variant, planner(&KemPipeline::encaps));
      registry.add(hw::backend, params.name, "decaps", variant, planner(&KemPipeline::decaps));
    }

   private:
    void keygen() {
      const Items pk = batch_[field::pk];
      const Items sk = batch_[field::sk];
      const Items seeds = expand("sample-seeds", batch_[field::keygen_coins], 3 * seed_bytes);
      const Items e = batch_.scratch(n);
      sample_fixed(seeds.from(seed_bytes), sk, e);
      add_stage<NoisyProduct<Method>>(
          "product-keygen", {count_, {sample_uniform(seeds), sk}, e, pk.from(seed_bytes)});
      copy(seeds, pk, seed_bytes);
      copy(pk, sk.from(n), params.pk_bytes());
    }

    void encaps() {
      const Items m = batch_[field::encaps_coins];
      encrypt(batch_[field::pk], m, batch_[field::ct]);
      hash("hash-secret", m, batch_[field::ct], params.ct_bytes(), batch_[field::ss]);
    }

    void decaps() {
      const Items sk = batch_[field::sk];
      const Items ct = batch_[field::ct];
      const Items codeword = batch_.scratch(params.code_bytes());
      const Items m = batch_.scratch(seed_bytes);
      const Items expected = batch_.scratch(params.ct_bytes());
      const Items rejection = batch_.scratch_for(sk, seed_bytes);
      add_stage<Decrypt<Method>>("product-decrypt",
                                 {count_, params, {sk, ct}, ct.from(n), codeword});
      add(StageKind::other, decode_stage({count_, codeword, m}));
      encrypt(sk.from(n), m, expected);
      hash("hash-key", {}, sk, n, rejection);
      add(StageKind::other,
          hw::launch_by_warp<CompareAndSelect>(
              "compare", {count_, ct, expected, params.ct_bytes(), m, rejection, seed_bytes}));
      hash("hash-secret", m, ct, params.ct_bytes(), batch_[field::ss]);
    }

    void encrypt(Items pk, Items m, Items ct) {
      const Items seed = batch_.scratch(seed_bytes);
      const Items codeword = batch_.scratch(params.code_bytes());
      const Items r = batch_.scratch(n);
      const Items e1 = batch_.scratch(n);
      hash("hash-message", {}, m, seed_bytes, seed);
      add(StageKind::other,
          hw::launch<bch::Encode<params.t>>("bch-encode", count_, {count_, m, codeword}));
      const Items seeds = expand("sample-seeds", seed, 3 * seed_bytes);
      const Items stream =
          expand("sample-narrow", seeds.from(2 * seed_bytes), params.noise_bytes());
      sample_fixed(seeds, r, e1);
      add_stage<NoisyProduct<Method>>("product-c1", {count_, {sample_uniform(pk), r}, e1, ct});
      add_stage<CarryMessage<Method>>(
          "product-c2", {count_, params, {pk.from(seed_bytes), r}, stream, codeword, ct.from(n)});
    }

    template <class K>
    void add_stage(const char* name, const typename K::Args& args) {
      add_method_stage(hw::launch_by_warp<K>(name, args));
    }

    template <class K = Expand>
    Items expand(const char* name, Items seed, unsigned bytes) {
      const size_t count = batch_.count_of(seed);
      const Items output = batch_.scratch_for(seed, round_up(bytes, 16));
      add(StageKind::sample,
          hw::launch<K>(name, count, {count, seed, output, divide_up(bytes, 16)}));
      return output;
    }

    Items sample_uniform(Items seed) { return expand<SampleUniform>("sample-matrix", seed, n); }

    void sample_fixed(Items seeds, Items first, Items second) {
      add(StageKind::sample,
          hw::launch<SampleFixed<n>>("sample-noise", 2 * count_,
                                     {count_, params.weight, seeds, first, second}));
    }

    void hash(const char* name, Items prefix, Items body, size_t bytes, Items digest) {
      const size_t count = batch_.count_of(digest);
      add(StageKind::hash,
          hw::launch<sha2::Hash>(name, count, {count, prefix, body, bytes, digest}));
    }

    void copy(Items from, Items to, size_t bytes) {
      add(StageKind::other, hw::launch_by_warp<CopyField>("pack", {count_, from, to, bytes}));
    }
  };

  static Stage decode_stage(const bch::Args& args) {
    return hw::launch<bch::Decode<params.t>>("bch-decode", args.count, args);
  }

  static void add_to(Registry& registry) {
    ring::add_methods<Ring<n>, KemPipeline>(registry, params.name);
    // The decoder makes no ring product, so no method applies to it.
    registry.add(hw::backend, params.name, "bch-decode", {}, [](const Batch& batch) {
      return std::vector{
          method_stage(decode_stage({batch.count, batch[field::input], batch[field::output]}),
                       StageKind::other)};
    });
  }
};

const KernelRegistration registration([](Registry& registry) {
  Set<0>::add_to(registry);
  Set<1>::add_to(registry);
  Set<2>::add_to(registry);
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::lac
