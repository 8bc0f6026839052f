// The kernels that expand seeds: the matrix by rejection, and the bytes behind the noise.
#pragma once

#include <algorithm>

#include "kernels/codec.hpp"
#include "kernels/kyber/field.hpp"
#include "kernels/sha3.hpp"
#include "kernels/warp.hpp"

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

  static PQ_DEVICE std::pair<const keccak::Word*, uint32_t> seed_of(const Args& args,
                                                                    size_t entry) {
    const size_t index = entry / (args.k * args.k);
    const auto place = static_cast<unsigned>(entry - index * args.k * args.k);
    const unsigned i = place / args.k;
    const unsigned j = place % args.k;
    const auto* rho = hw::item<keccak::Word>(args.rho, index);
    hw::declassify(rho, 32);
    return {rho, keccak::Shake128::ending(args.transposed ? i | j << 8 : j | i << 8, 2)};
  }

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
      const auto [rho, ending] = seed_of(args, std::min(first + lane, args.entries - 1));
      keccak::State state = keccak::Shake128::seeded(rho, ending);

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

  /// A warp holds the state. Of a block's 168 bytes, each of 28 lanes judges six.
  struct ByWarp {
    static constexpr KernelTraits traits = keccak::warp_traits;
    using Args = SampleMatrix::Args;

    static PQ_DEVICE void run(const Args& args) {
      const unsigned lane = hw::lane();
      hw::for_each_by_warp(args.entries, [&](size_t entry) {
        const auto [rho, ending] = seed_of(args, entry);
        auto* out = reinterpret_cast<uint16_t*>(args.matrices + entry * poly_bytes);
        keccak::WarpState state = keccak::Shake128::seeded_by_warp(rho, ending);
        for (int32_t count = 0; count < int32_t{degree};) {
          state.permute();
          const auto words = hw::gather<2>(state.word, {6 * lane / 8, 6 * lane / 8 + 1});
          const auto whole = [&](unsigned i) {
            return uint64_t{words[i].word[1]} << 32 | words[i].word[0];
          };
          const unsigned shift = 48 * lane % 64;
          const uint64_t bits = whole(0) >> shift | whole(1) << 1 << (63 - shift);
          std::array<int32_t, 4> candidates;
          int32_t accepted = 0;
          PQ_UNROLL
          for (unsigned i = 0; i < candidates.size(); ++i) {
            candidates[i] = lane < 28 ? static_cast<int32_t>(bits >> 12 * i & 0xFFF) : q;
            accepted += candidates[i] < q ? 1 : 0;
          }
          const WarpSums sums = sum_lanes(accepted);
          int32_t place = count + sums.of_lower_lanes;
          PQ_UNROLL
          for (const int32_t candidate : candidates) {
            if (candidate < q && place < int32_t{degree}) {
              out[place++] = static_cast<uint16_t>(candidate);
            }
          }
          count += sums.of_all;
        }
      });
    }
  };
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
