// ML-KEM's two key checks (FIPS 203, sections 7.2 and 7.3). Both look only at public bytes.
#include "kernels/codec/polynomials.hpp"
#include "kernels/field/q3329.hpp"
#include "runtime/pipeline.hpp"
#include "schemes/common/gpu/hashing.hpp"
#include "schemes/mlkem/gpu/stages.hpp"

namespace pqbench::PQ_TARGET::mlkem {
namespace {

/// One warp holds an item: a polynomial of the encapsulation key at a time, then the two hashes.
struct CheckKeys {
  static constexpr KernelTraits traits{.default_block = 256, .unit = Unit::memory};

  struct Args {
    size_t count;
    unsigned k;
    Items pk;
    Items stored_hash;
    Items computed_hash;
    Items pk_status;
    Items sk_status;
  };

  static Writes writes(const Args& args) { return {args.pk_status, args.sk_status}; }

  static PQ_DEVICE void run(const Args& args) {
    hw::for_each_by_warp(args.count, [&](size_t index) {
      const auto* pk = hw::item<uint32_t>(args.pk, index);
      bool too_large = false;
      for (unsigned j = 0; j < args.k; ++j, pk += encoded_words(12)) {
        PQ_UNROLL
        for (const int32_t coefficient : decode<12, NttPoly<Runs<1>>>(pk).slots) {
          too_large |= coefficient >= q;
        }
      }
      const unsigned word = hw::lane() % (seed_bytes / 4);
      const bool bad_pk = hw::any(too_large);
      const bool bad_sk = hw::any(hw::item<uint32_t>(args.stored_hash, index)[word] !=
                                  hw::item<uint32_t>(args.computed_hash, index)[word]);
      if (hw::lane() == 0) {
        *hw::item<uint8_t>(args.pk_status, index) = bad_pk ? 1 : 0;
        *hw::item<uint8_t>(args.sk_status, index) = bad_sk ? 1 : 0;
      }
    });
  }
};

class CheckPipeline : public Pipeline {
 public:
  CheckPipeline(const Batch& batch, const Params& params) : Pipeline(batch), params_(params) {}

  void check_keys() {
    const Items sk = batch_[field::sk];
    const Items hash = batch_.scratch(seed_bytes);
    add(StageKind::hash,
        keccak::hash_stage<keccak::Sha3_256>("hash-key", {.count = count_,
                                                          .body = sk.from(params_.sk_pk_offset()),
                                                          .body_bytes = params_.pk_bytes(),
                                                          .digest = hash}));
    add(StageKind::other,
        method_stage(hw::launch_by_warp<CheckKeys>(
            "compare", {count_, params_.k, batch_[field::pk], sk.from(params_.sk_hash_offset()),
                        hash, batch_[field::pk_status], batch_[field::sk_status]})));
  }

 private:
  const Params& params_;
};

/// The checks use no NTT, so no method applies to them.
void add_checks(Registry& registry) {
  for (const Params& params : parameter_sets) {
    if (!params.round3) {
      registry.add(hw::backend, params.name, "check-keys", {},
                   Pipeline::planner(&CheckPipeline::check_keys, params));
    }
  }
}

// Not a lambda: nvcc 13.0 would take its pointer to a member for device code.
const KernelRegistration registration(add_checks);

}  // namespace
}  // namespace pqbench::PQ_TARGET::mlkem
