// The kernel that expands a seed into the bytes behind ML-KEM's noise.
#pragma once

#include "kernels/hash/sponge.hpp"

namespace pqbench::PQ_TARGET::q3329 {

struct NoiseArgs {
  size_t total;    ///< Polynomials in the batch.
  unsigned polys;  ///< Polynomials in an item.
  unsigned first_nonce;
  Items seed;
  Items noise;
};

/// PRF_eta (FIPS 203, equation 4.3) for a run of nonces, a sponge to each polynomial.
template <unsigned eta, keccak::Sponge S>
struct ExpandNoise {
  static constexpr KernelTraits traits = S::traits;
  static constexpr unsigned words = 8 * eta;
  using Args = NoiseArgs;

  static Writes writes(const Args& args) { return {args.noise}; }

  static PQ_DEVICE void run(const Args& args) {
    S::for_each(args.total, [&](size_t place) {
      const size_t index = place / args.polys;
      const auto poly = static_cast<unsigned>(place - index * args.polys);
      S sponge;
      sponge.load_seed(hw::item<keccak::Word>(args.seed, index),
                       S::Function::ending(args.first_nonce + poly, 1));
      sponge.template expand<words>(hw::item<keccak::Word>(args.noise, index) +
                                    size_t{poly} * words);
    });
  }
};

}  // namespace pqbench::PQ_TARGET::q3329
