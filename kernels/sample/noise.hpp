// The kernel that expands a seed into the bytes behind the noise.
#pragma once

#include "kernels/hash/sponge.hpp"

namespace pqbench::PQ_TARGET::kyber {

/// PRF_eta (equation 4.3) for a run of nonces. A thread holds one polynomial's SHAKE256 state.
template <unsigned eta>
struct ExpandNoise {
  static constexpr KernelTraits traits{.default_block = 128, .max_block = 128};
  static constexpr unsigned words = 8 * eta;

  struct Args {
    size_t total;    ///< Polynomials in the batch.
    unsigned polys;  ///< Polynomials in an item.
    unsigned first_nonce;
    Items seed;
    Items noise;
  };

  static PQ_DEVICE void run(const Args& args) {
    using keccak::Shake256;
    for (size_t thread = hw::grid_thread(); thread < args.total; thread += hw::grid_threads()) {
      const size_t index = thread / args.polys;
      const auto poly = static_cast<unsigned>(thread - index * args.polys);
      keccak::State state = Shake256::seeded(hw::item<keccak::Word>(args.seed, index),
                                             Shake256::ending(args.first_nonce + poly, 1));
      auto* out = hw::item<hw::Words<4>>(args.noise, index) + size_t{poly} * words / 2;
      keccak::Word previous{};
      PQ_UNROLL
      for (unsigned i = 0; i < words; ++i) {
        if (i == 0) {
          keccak::permute_sparse(state);
        } else if (i % Shake256::rate == 0) {
          keccak::permute(state);
        }
        const keccak::Word next = state[i % Shake256::rate];
        if (i % 2 == 1) {
          out[i / 2] = {previous.word[0], previous.word[1], next.word[0], next.word[1]};
        }
        previous = next;
      }
    }
  }

  struct ByWarp {
    static constexpr KernelTraits traits = keccak::warp_traits;
    using Args = ExpandNoise::Args;

    static PQ_DEVICE void run(const Args& args) {
      using keccak::Shake256;
      hw::for_each_by_warp(args.total, [&](size_t warp) {
        const size_t index = warp / args.polys;
        const auto poly = static_cast<unsigned>(warp - index * args.polys);
        keccak::WarpState state = Shake256::seeded_by_warp(
            hw::item<keccak::Word>(args.seed, index), Shake256::ending(args.first_nonce + poly, 1));
        PQ_UNROLL_BY(1)
        for (unsigned done = 0; done < words; done += Shake256::rate) {
          state.permute();
          if (const unsigned lane = hw::lane(); lane < Shake256::rate && done + lane < words) {
            hw::item<keccak::Word>(args.noise, index)[poly * words + done + lane] = state.word;
          }
        }
      });
    }
  };
};

}  // namespace pqbench::PQ_TARGET::kyber
