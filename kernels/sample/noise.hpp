// The kernel that expands a seed into the bytes behind ML-KEM's noise.
#pragma once

#include "kernels/hash/sponge.hpp"

namespace pqbench::PQ_TARGET::q3329 {

struct NoiseArgs {
  size_t count;
  unsigned polys;  ///< Polynomials in an item.
  unsigned first_nonce;
  Items seed;
  Items noise;
};

/// PRF_eta (FIPS 203, equation 4.3) for a run of nonces, a sponge to each polynomial.
template <unsigned eta, keccak::Sponge S>
struct ExpandNoise {
  static constexpr KernelTraits traits = S::seeded_traits;
  static constexpr unsigned words = 8 * eta;
  using Args = NoiseArgs;

  static Writes writes(const Args& args) { return {args.noise}; }

  static PQ_DEVICE void run(const Args& args) {
    S::for_each(args.count, args.polys, [&](S& sponge, unsigned poly) {
      sponge.load_seed(args.seed, S::Function::ending(args.first_nonce + poly, 1));
      sponge.template expand<words>(args.noise.from(size_t{poly} * words * sizeof(keccak::Word)));
    });
  }
};

}  // namespace pqbench::PQ_TARGET::q3329
