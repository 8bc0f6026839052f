// SampleNTT on the bit-sliced sponge. A warp makes the same entry of 64 items' matrices.
//
// Rejection wants a state's bytes in one thread, so each block goes through shared memory twice: to
// give each lane two whole states, and to gather what they accept into whole cache lines. Rows are
// written out after every block. Rows for whole entries would leave room for only half the warps.
#pragma once

#include "kernels/hash/sponge_sliced.hpp"
#include "kernels/sample/uniform.hpp"

namespace pqbench::PQ_TARGET::q3329 {

struct SampleSliced {
  using Args = SampleMatrix::Args;
  using Sponge = keccak::SlicedSponge<keccak::Shake128>;
  using State = keccak::SlicedState<>;
  using Quad = hw::Words<4>;

  static constexpr unsigned rate = keccak::Shake128::rate;
  /// Coefficients move 8 at a time. A row starts with the up to 7 that the last block left over,
  /// and has room for a block's 112 candidates.
  static constexpr unsigned quad_size = 8;
  static constexpr unsigned row_quads = 15;
  /// Three words are 16 candidates.
  static constexpr unsigned step_words = 3;

  struct Squeezing {
    std::array<std::array<Quad, row_quads>, sliced_sponges> rows;
    std::array<std::array<Quad, warp_size>, step_words> bytes;
  };
  /// The spare planes keep a word's reader off the banks of the next one's.
  using SavedState = std::array<std::array<keccak::Planes, warp_size + 1>, 25>;
  union Shared {
    keccak::SlicedWindow window;
    Squeezing squeezing;
    SavedState saved;
  };

  static constexpr KernelTraits traits{
      .default_block = 128,
      .max_block = 384,
      .shared_per_warp = sizeof(Shared) + sizeof(keccak::SlicedSeed),
      .unit = Unit::alu};

  /// The entries of one warp.
  struct Entries {
    Items first;
    unsigned live;

    [[nodiscard]] PQ_DEVICE std::byte* of(unsigned state) const {
      return hw::advance(first.base, static_cast<uint32_t>(first.stride), state);
    }
  };

  /// How many coefficients each of a lane's two states has given.
  using Counts = hw::Fragment<2>;

  /// The state that `load_columns` gives a lane, in its even bytes or its odd ones.
  static PQ_DEVICE unsigned state_of(unsigned lane, unsigned side) {
    return lane % 2 * 32 + (lane / 4 % 2 * 2 + side) * 8 + lane / 2 % 2 * 4 + lane / 8;
  }

  static PQ_DEVICE uint32_t row_address(Squeezing& shared, unsigned side) {
    return hw::shared_address(&shared.rows[side * warp_size + hw::lane()]);
  }

  /// Appends a block's accepted candidates to this lane's two rows. As in `SampleMatrix::accept`,
  /// all are stored before they are judged, and the judging is on the FP32 pipe.
  static PQ_DEVICE Counts accept(const State& state, Squeezing& shared, Counts counts) {
    constexpr unsigned pitch = sizeof(uint16_t);
    const unsigned lane = hw::lane();
    Counts starts{row_address(shared, 0) + counts[0] % quad_size * pitch,
                  row_address(shared, 1) + counts[1] % quad_size * pitch};
    Counts rejected{};
    // Unrolled, the block's code would not stay in the instruction cache. A step is a bit, at its
    // first word: from a number, the compiler would index the state, and move it out of the
    // registers.
    PQ_UNROLL_BY(1)
    for (uint32_t step = 1; step < 1 << rate; step <<= step_words) {
      hw::sync_warp();
      PQ_UNROLL
      for (unsigned first = 0; first < rate; first += step_words) {
        if ((step >> first & 1) != 0) {
          PQ_UNROLL
          for (unsigned i = 0; i < step_words; ++i) {
            shared.bytes[i][lane] = {state.bytes(first + i)};
          }
        }
      }
      hw::sync_warp();
      std::array<hw::Fragment<4>, step_words> mixed;
      PQ_UNROLL
      for (unsigned i = 0; i < step_words; ++i) {
        mixed[i] = hw::load_columns(&shared.bytes[i][lane / 8 * 8 + lane % 2 * 4 + lane % 8 / 2]);
      }
      PQ_UNROLL
      for (unsigned i = 0; i < 16; ++i) {
        const unsigned side = i % 2;
        const unsigned pair = i / 2;
        const unsigned at = 3 * pair / 2;
        const uint32_t both =
            hw::pick_bytes(mixed[at / 4][at % 4], mixed[(at + 1) / 4][(at + 1) % 4],
                           (pair % 2 == 0 ? 0x420 : 0x642) + side * 0x111) &
            0xFFFFFF;
        const uint32_t high = hw::scale_and_add(both, 1.0F / 4096);
        const uint32_t low = hw::scale_and_add(high, -4096, both);
        PQ_UNROLL
        for (unsigned j = 0; j < 2; ++j) {
          const uint32_t candidate = j == 0 ? low : high;
          const unsigned seen = 2 * pair + j;
          hw::shared_at<uint16_t>(hw::use_here(starts[side] - rejected[side] * pitch) +
                                  seen * pitch) = candidate;
          rejected[side] = hw::scale_and_add(candidate, 1 / (q - 0.5F), rejected[side]);
        }
      }
      starts = {starts[0] + 16 * pitch, starts[1] + 16 * pitch};
    }
    constexpr unsigned candidates = rate / step_words * 16;
    return {counts[0] + candidates - rejected[0], counts[1] + candidates - rejected[1]};
  }

  /// Writes whole rows to their places, half a warp to each. The next block overwrites what lies
  /// past a row's last coefficient.
  static PQ_DEVICE void flush(Squeezing& shared, Entries entries, Counts before, Counts after) {
    constexpr unsigned entry_quads = degree / quad_size;
    constexpr uint32_t absent = 1U << 31;
    const unsigned lane = hw::lane();
    const unsigned first_owner = lane / 16 * 16;
    const unsigned quad = lane % 16;
    const unsigned room = quad < row_quads ? entry_quads - quad : 0;
    std::byte* mine = hw::advance(entries.first.base, sizeof(Quad), quad);
    hw::sync_warp();
    PQ_UNROLL_BY(1)
    for (unsigned side = 0; side < 2; ++side) {
      // In quads from the first entry. Its low bits are the place within the row's own entry.
      const unsigned state = state_of(lane, side);
      const auto place = static_cast<uint32_t>(
          state < entries.live ? state * (entries.first.stride / sizeof(Quad)) +
                                     (side == 0 ? before[0] : before[1]) / quad_size
                               : absent);
      const auto* rows = &shared.rows[side * warp_size + first_owner];
      PQ_UNROLL
      for (unsigned i = 0; i < 16; ++i) {
        const uint32_t theirs = hw::from_own_half(place, i);
        const Quad values = rows[i][std::min(quad, row_quads - 1)];
        std::byte* to = hw::advance(mine, sizeof(Quad), theirs);
        if ((theirs & (absent | (entry_quads - 1))) < room) {
          *reinterpret_cast<Quad*>(to) = values;
        }
      }
    }
    hw::sync_warp();
    PQ_UNROLL
    for (unsigned side = 0; side < 2; ++side) {
      auto& row = shared.rows[side * warp_size + lane];
      row[0] = Quad(row[after[side] / quad_size - before[side] / quad_size]);
    }
  }

  /// Lane i gathers word i of one state from its planes.
  static PQ_DEVICE keccak::Word saved_word(const SavedState& saved, unsigned state) {
    keccak::Word word{};
    PQ_UNROLL
    for (unsigned nibble = 0; nibble < 16; ++nibble) {
      const keccak::Planes planes = saved[hw::lane() % 25][2 * nibble + state / 32];
      PQ_UNROLL
      for (const uint32_t plane : planes.word) {
        word.word[nibble / 8] = hw::funnel_right(word.word[nibble / 8], plane >> state % 32, 1);
      }
    }
    return word;
  }

  /// Hands each state that three blocks did not fill, 1 in 120, to the whole warp.
  static PQ_DEVICE void fill_stragglers(const State& state, SavedState& saved, Entries entries,
                                        Counts counts) {
    const unsigned lane = hw::lane();
    // The state's number and its count, or 0.
    const auto claim = [&](unsigned side) -> int32_t {
      const unsigned number = state_of(lane, side);
      return number < entries.live && counts[side] < degree ? 1 << 16 | number << 8 | counts[side]
                                                            : 0;
    };
    int32_t next = claim(0);
    int32_t later = claim(1);
    if (!hw::any((next | later) != 0)) {
      return;
    }
    hw::sync_warp();
    PQ_UNROLL
    for (unsigned i = 0; i < 25; ++i) {
      saved[i][lane] = state.word[i];
    }
    hw::sync_warp();
    do {
      next = next != 0 ? next : std::exchange(later, 0);
      const bool is_first = sum_lanes(next).of_lower_lanes == 0;
      const int32_t served = sum_lanes(is_first ? std::exchange(next, 0) : 0).of_all;
      const unsigned number = served >> 8 & 0xFF;
      SampleMatrix::WarpSponge spread;
      spread.state.word = saved_word(saved, number);
      SampleMatrix::fill_by_warp(spread, reinterpret_cast<uint16_t*>(entries.of(number)),
                                 served & 0xFF);
    } while (hw::any((next | later) != 0));
  }

  static PQ_DEVICE void run(const Args& args) {
    auto& shared = hw::warp_shared<Shared>();
    auto& seed = hw::warp_shared<keccak::SlicedSeed>(sizeof(Shared));
    const unsigned places = args.k * args.k;
    keccak::for_each_sliced_run(args.count, places, [&](keccak::SlicedRun run) {
      const Entries entries{
          {args.matrices + (run.first * places + run.stream) * poly_bytes, places * poly_bytes},
          run.live};
      for (unsigned i = 0; i < run.live; ++i) {
        hw::declassify(hw::item<std::byte>(args.rho, run.first + i), 32);
      }
      Sponge sponge(shared.window, seed, run);
      sponge.load_seed(args.rho, SampleMatrix::ending(args, run.stream));
      Counts counts{};
      PQ_UNROLL_BY(1)
      for (unsigned block = 0; block < SampleMatrix::usual_blocks; ++block) {
        sponge.state.permute();
        const Counts before = std::exchange(counts, accept(sponge.state, shared.squeezing, counts));
        flush(shared.squeezing, entries, before, counts);
      }
      fill_stragglers(sponge.state, shared.saved, entries, counts);
    });
  }
};

}  // namespace pqbench::PQ_TARGET::q3329
