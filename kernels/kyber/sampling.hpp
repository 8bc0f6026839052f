// The kernels that expand seeds: the matrix by rejection, and the bytes behind the noise.
#pragma once

#include <algorithm>

#include "kernels/codec.hpp"
#include "kernels/kyber/field.hpp"
#include "kernels/sha3.hpp"

namespace pqbench::PQ_TARGET::kyber {

/// A polynomial as 16-bit coefficients.
inline constexpr size_t poly_bytes = 2 * degree;

/// SampleNTT (FIPS 203, algorithm 7) for every entry of every item's k x k matrix. A thread holds
/// one entry's SHAKE128 state and fills its own row of shared memory; the warp then writes the 32
/// rows out in whole cache lines. The seed is public, so branches and addresses may follow it.
struct SampleMatrix {
  /// Candidates are stored before they are judged, and the count is capped once a group.
  static constexpr unsigned group = 8;
  struct alignas(16) Row {
    std::array<uint16_t, degree + group> coefficients;
  };
  using Shared = std::array<Row, warp_size>;

  static constexpr KernelTraits traits{
      .default_block = 64, .max_block = 64, .shared_per_warp = sizeof(Shared)};

  struct Args {
    size_t entries;
    unsigned k;
    bool transposed;
    Items rho;
    std::byte* matrices;  ///< Row after row, as 16-bit coefficients.
  };

  /// Adds a block's 112 candidates to the `count` accepted so far. Gives the new count, up to 256.
  static PQ_DEVICE unsigned accept(const keccak::State& state, Row& row, unsigned count) {
    constexpr unsigned candidates = keccak::Shake128::rate * 64 / 12;
    const auto word = [&](unsigned i) { return state[i / 2].word[i % 2]; };
    unsigned offset = 2 * count;
    PQ_UNROLL
    for (unsigned i = 0; i < candidates; ++i) {
      const unsigned bit = 12 * i;
      const uint32_t candidate =
          hw::funnel_right(word(bit / 32), word((bit + 11) / 32), bit) & 0xFFF;
      *reinterpret_cast<uint16_t*>(reinterpret_cast<std::byte*>(&row) + offset) = candidate;
      if (candidate < q) {
        offset += 2;
      }
      if (i % group == group - 1) {
        offset = std::min<unsigned>(offset, +poly_bytes);
      }
    }
    return offset / 2;
  }

  static PQ_DEVICE void run(const Args& args) {
    auto& rows = hw::warp_shared<Shared>();
    const unsigned lane = hw::lane();
    for (size_t first = hw::grid_thread() - lane; first < args.entries;
         first += hw::grid_threads()) {
      const size_t entry = std::min(first + lane, args.entries - 1);
      const size_t index = entry / (args.k * args.k);
      const auto place = static_cast<unsigned>(entry - index * args.k * args.k);
      const unsigned i = place / args.k;
      const unsigned j = place % args.k;
      hw::declassify(hw::item<keccak::Word>(args.rho, index), 32);
      keccak::State state = keccak::Shake128::seeded(
          hw::item<keccak::Word>(args.rho, index),
          keccak::Shake128::ending(args.transposed ? i | j << 8 : j | i << 8, 2));

      // Three blocks serve all but 1 entry in 120.
      for (unsigned count = 0; hw::any(count < degree);) {
        keccak::permute(state);
        count = accept(state, rows[lane], count);
      }

      hw::sync_warp();
      auto* out = reinterpret_cast<hw::Words<4>*>(args.matrices + first * poly_bytes) + lane;
      const auto live = static_cast<unsigned>(std::min<size_t>(args.entries - first, +warp_size));
      PQ_UNROLL_BY(8)
      for (unsigned row = 0; row < live; ++row, out += warp_size) {
        *out = reinterpret_cast<const hw::Words<4>*>(&rows[row])[lane];
      }
      hw::sync_warp();
    }
  }
};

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
        if (i % Shake256::rate == 0) {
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
};

}  // namespace pqbench::PQ_TARGET::kyber
