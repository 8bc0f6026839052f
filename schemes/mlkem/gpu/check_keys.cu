// ML-KEM's two key checks (FIPS 203, sections 7.2 and 7.3). Both look only at public bytes.
#include "kernels/codec/polynomials.hpp"
#include "kernels/field/q3329.hpp"
#include "kernels/hash/sponge.hpp"
#include "schemes/mlkem/gpu/stages.hpp"

namespace pqbench::PQ_TARGET::kyber {
namespace {

/// One warp holds an item: a polynomial of the encapsulation key at a time, then the two hashes.
struct CheckKeys {
  static constexpr KernelTraits traits{.default_block = 256};

  struct Args {
    size_t count;
    unsigned k;
    Items pk;
    Items stored_hash;
    Items computed_hash;
    Items pk_status;
    Items sk_status;
  };

  static PQ_DEVICE void run(const Args& args) {
    hw::for_each_by_warp(args.count, [&](size_t index) {
      const auto* pk = hw::item<uint32_t>(args.pk, index);
      bool too_large = false;
      for (unsigned j = 0; j < args.k; ++j, pk += encoded_words(12)) {
        PQ_UNROLL
        for (const int32_t coefficient : decode<12, Runs<1>>(pk)) {
          too_large |= coefficient >= q;
        }
      }
      const unsigned word = hw::lane() % (mlkem::seed_bytes / 4);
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

std::vector<Launch> plan(const mlkem::Params& params, const Batch& batch) {
  const Items sk = batch[field::sk];
  const Items hash = batch.scratch(mlkem::seed_bytes);
  return {keccak::hash_stage<keccak::Sha3_256>("hash-key", {.count = batch.count,
                                                            .body = sk.from(params.sk_pk_offset()),
                                                            .body_bytes = params.pk_bytes(),
                                                            .digest = hash}),
          method_stage(hw::launch_by_warp<CheckKeys>(
              "compare", {batch.count, params.k, batch[field::pk], sk.from(params.sk_hash_offset()),
                          hash, batch[field::pk_status], batch[field::sk_status]}))};
}

// The checks use no NTT, so no method applies to them.
const Registration registration(Registration::Of::implementations, [](Registry& registry) {
  for (const mlkem::Params& params : mlkem::parameter_sets) {
    if (!params.round3) {
      registry.add(hw::backend, params.name, "check-keys", {},
                   [params](const Batch& batch) { return plan(params, batch); });
    }
  }
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::kyber
