// The kernel that expands a seed into the matrix, by rejection.
#pragma once

#include <algorithm>

#include "kernels/codec/polynomials.hpp"
#include "kernels/field/q3329.hpp"
#include "kernels/hash/sponge_thread.hpp"
#include "kernels/hash/sponge_warp.hpp"
#include "kernels/hw/float_pipe.hpp"
#include "kernels/warp.hpp"

namespace pqbench::PQ_TARGET::q3329 {

/// A polynomial as 16-bit coefficients.
inline constexpr size_t poly_bytes = 2 * degree;

/// SampleNTT (FIPS 203, algorithm 7) for every entry of every item's k x k matrix. A thread holds
/// one entry's SHAKE128 state and fills its own row of shared memory; the warp then writes the 32
/// rows out in whole cache lines. The seed is public, so branches and addresses may follow it.
struct SampleMatrix {
  static constexpr unsigned usual_blocks = 3;
  /// Candidates are stored before they are judged, and the count is capped once a group.
  static constexpr unsigned group = 8;
  struct alignas(16) Row {
    std::array<uint16_t, degree + group> coefficients;
  };
  /// An entry that three blocks did not fill, which is 1 in 120.
  struct Straggler {
    keccak::State state;
    unsigned lane;
    unsigned count;
  };
  struct Shared {
    std::array<Row, warp_size> rows;
    Straggler straggler;
  };

  static constexpr KernelTraits traits{
      .default_block = 64, .max_block = 64, .shared_per_warp = sizeof(Shared), .unit = Unit::alu};

  struct Args {
    size_t count;
    unsigned k;
    bool transposed;
    Items rho;
    std::byte* matrices;  ///< Row after row, as 16-bit coefficients.
  };

  using ThreadSponge = keccak::ThreadSponge<keccak::Shake128>;
  using WarpSponge = keccak::WarpSponge<keccak::Shake128>;

  static Writes writes(const Args& args) { return {Items{args.matrices}}; }

  /// What follows rho, for the entry at this place in its matrix.
  static PQ_DEVICE uint64_t ending(const Args& args, unsigned place) {
    const unsigned i = place / args.k;
    const unsigned j = place % args.k;
    return keccak::Shake128::ending(args.transposed ? i | j << 8 : j | i << 8, 2);
  }

  template <keccak::Sponge S>
  static PQ_DEVICE S seeded(const Args& args, size_t entry) {
    S sponge{entry / (args.k * args.k)};
    hw::declassify(hw::item<std::byte>(args.rho, sponge.index), 32);
    sponge.load_seed(args.rho,
                     ending(args, static_cast<unsigned>(entry - sponge.index * args.k * args.k)));
    return sponge;
  }

  /// Adds a block's 112 candidates to a row that lacks `missing`, and gives what it lacks then.
  /// The ALU pipe is Keccak's, so all but the cutting of bytes is done on the others.
  static PQ_DEVICE unsigned accept(const keccak::State& state, Row& row, unsigned missing) {
    constexpr unsigned candidates = keccak::Shake128::rate * 64 / 12;
    const auto word = [&](unsigned i) { return state[i / 2].word[i % 2]; };
    // The candidate that follows the row's last coefficient, if no more are rejected.
    uint32_t end = missing;
    PQ_UNROLL
    for (unsigned i = 0; i < candidates; i += 2) {
      const unsigned bit = 12 * i;
      const uint32_t first = word(bit / 32);
      const uint32_t pair =
          (bit % 32 <= 8 ? first >> bit % 32 : hw::funnel_right(first, word(bit / 32 + 1), bit)) &
          0xFFFFFF;
      const uint32_t high = hw::scale_and_add(pair, 1.0F / 4096);
      const uint32_t low = hw::scale_and_add(high, -4096, pair);
      PQ_UNROLL
      for (unsigned j = 0; j < 2; ++j) {
        const uint32_t candidate = j == 0 ? low : high;
        // In bytes, the address is one multiply-add.
        auto* place = reinterpret_cast<std::byte*>(&row.coefficients[i + j]) + poly_bytes;
        *reinterpret_cast<uint16_t*>(place - 2 * static_cast<int32_t>(end)) = candidate;
        end = hw::scale_and_add(candidate, 1 / (q - 0.5F), end);
      }
      if (i % group == group - 2) {
        end = std::max(end, i + 2);
      }
    }
    return end - candidates;
  }

  /// Squeezes a warp's state until the entry is full. Of a block's 168 bytes, 28 lanes judge six.
  static PQ_DEVICE void fill_by_warp(WarpSponge sponge, uint16_t* entry, int32_t count) {
    const unsigned lane = hw::lane();
    while (count < int32_t{degree}) {
      sponge.permute();
      const auto [low, high] = sponge.state.word.word;
      const unsigned source = 6 * lane / 8;
      const auto words = hw::gather<3>({low, high, low}, {source, source, source + 1});
      const unsigned shift = 48 * lane % 64;
      const uint64_t bits =
          (uint64_t{words[1]} << 32 | words[0]) >> shift | uint64_t{words[2]} << 1 << (63 - shift);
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
          entry[place++] = static_cast<uint16_t>(candidate);
        }
      }
      count += sums.of_all;
    }
  }

  /// A fourth block on every lane would cost ten times what the warp takes to serve one.
  static PQ_DEVICE void fill_stragglers(const keccak::State& state, unsigned missing) {
    auto& [rows, straggler] = hw::warp_shared<Shared>();
    while (hw::any(missing != 0)) {
      if (sum_lanes(static_cast<int32_t>(missing)).of_lower_lanes == 0 && missing != 0) {
        straggler = {state, hw::lane(), degree - std::exchange(missing, 0)};
      }
      hw::sync_warp();
      WarpSponge spread;
      spread.state.word = straggler.state[hw::lane() % 25];
      fill_by_warp(spread, rows[straggler.lane].coefficients.data(),
                   static_cast<int32_t>(straggler.count));
      hw::sync_warp();
    }
  }

  static PQ_DEVICE void run(const Args& args) {
    auto& rows = hw::warp_shared<Shared>().rows;
    const unsigned lane = hw::lane();
    const size_t entries = args.count * args.k * args.k;
    for (size_t first = hw::grid_thread() - lane; first < entries; first += hw::grid_threads()) {
      auto sponge = seeded<ThreadSponge>(args, std::min(first + lane, entries - 1));
      unsigned missing = degree;
      PQ_UNROLL_BY(1)
      for (unsigned block = 0; block < usual_blocks; ++block) {
        sponge.permute();
        missing = accept(sponge.state, rows[lane], missing);
      }
      fill_stragglers(sponge.state, first + lane < entries ? missing : 0);

      hw::sync_warp();
      auto* out = reinterpret_cast<hw::Words<4>*>(args.matrices + first * poly_bytes) + lane;
      const auto live = static_cast<unsigned>(std::min<size_t>(entries - first, +warp_size));
      PQ_UNROLL_BY(8)
      for (unsigned row = 0; row < live; ++row, out += warp_size) {
        *out = reinterpret_cast<const hw::Words<4>*>(&rows[row])[lane];
      }
      hw::sync_warp();
    }
  }

  struct ByWarp {
    static constexpr KernelTraits traits = WarpSponge::traits;
    using Args = SampleMatrix::Args;

    static PQ_DEVICE void run(const Args& args) {
      hw::for_each_by_warp(args.count * args.k * args.k, [&](size_t entry) {
        fill_by_warp(seeded<WarpSponge>(args, entry),
                     reinterpret_cast<uint16_t*>(args.matrices + entry * poly_bytes), 0);
      });
    }
  };
};

}  // namespace pqbench::PQ_TARGET::q3329
