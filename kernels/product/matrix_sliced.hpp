// FrodoKEM's products with a SHAKE matrix, on the bit-sliced Keccak and int8 tensor cores. A warp
// squeezes 64 rows of A. Turned into bytes, its registers are `mma` operands as they stand, so A
// never reaches memory of any kind.
#pragma once

#include "kernels/hash/keccak_sliced.hpp"
#include "kernels/product/matrix.hpp"

namespace pqbench::PQ_TARGET::matmul {

/// The rows of A from `first_row` on, which is a multiple of 64. See ShakeRow.
template <keccak::Quads quads>
class SlicedRows {
 public:
  using State = keccak::SlicedState<quads>;
  static constexpr unsigned rate = keccak::Shake128::rate;
  /// Entries in a word.
  static constexpr unsigned width = 4;

  const size_t index;
  const unsigned first_row;

  PQ_DEVICE SlicedRows(const ProductArgs& args, size_t item, unsigned band)
      : index(item), first_row(band * sliced_sponges), words_(args.n / width) {
    const auto* seed = hw::item<uint64_t>(args.full, index);
    hw::declassify(seed, 2 * sizeof *seed);
    state_.add_to_all(0, seed[0] << 16 | (first_row + 32 * State::group()));
    state_.add_to_all(1, seed[1] << 16 | seed[0] >> 48);
    state_.add_to_all(2, keccak::Shake128::ending(seed[1] >> 48, 2));
    state_.add_to_all(rate - 1, uint64_t{keccak::padding_end} << 32);
    // Plane b of the numbers 0 to 31.
    const auto counting = [](unsigned b) { return ~(0xFFFFFFFF / ((1U << (1U << b)) + 1)); };
    PQ_UNROLL
    for (unsigned b = 0; b < 5; ++b) {
      state_.word[0].word[b % 4] ^= State::nibble() == b / 4 ? counting(b) : 0;
    }
  }

  /// Calls `use(done, words)` with each block in the state, whose first `words` are a row's from
  /// `done` on.
  template <class Use>
  PQ_DEVICE void for_each_block(Use use) {
    PQ_UNROLL_BY(1)
    for (unsigned done = 0; done < words_; done += rate) {
      state_.permute();
      use(done, static_cast<int>(std::min(words_ - done, +rate)));
    }
  }

  /// Calls `use(i, first, second)` with the bytes of the block's words i and i + 1, for each even
  /// i < words. The second may be junk.
  template <class Use>
  PQ_DEVICE void for_each_pair(int words, Use use) const {
    PQ_UNROLL
    for (int i = 0; i < int{rate}; i += 2) {
      if (i < words) {
        const hw::Fragment<4> first = state_.bytes(i);
        use(i, first, i + 1 == rate ? first : state_.bytes(i + 1));
      }
    }
  }

 private:
  State state_;
  unsigned words_;
};

/// Calls `work(rows)` for each 64 rows of each item. The arguments are those of the kernels that
/// give a warp 32.
template <keccak::Quads quads, class Work>
PQ_DEVICE void for_each_sliced_band(const ProductArgs& args, Work work) {
  const unsigned bands = divide_up(args.n, sliced_sponges);
  hw::for_each_by_warp(args.count / args.pieces * bands, [&](size_t warp) {
    SlicedRows<quads> rows(args, warp / bands, static_cast<unsigned>(warp % bands));
    work(rows);
  });
}

/// S * A, added to the output as GeneratedProduct adds it. The left operand's rows are the 16 bytes
/// of two words, and it is summed over the states.
struct SlicedProduct {
  static constexpr KernelTraits traits{
      .default_block = 64, .max_block = 384, .unit = Unit::int8_tensor};
  using Args = ProductArgs;
  using Rows = SlicedRows<keccak::Quads::of_states>;

  /// Row `lane / 4` of S, in the order of this lane's states, and zeros past the matrix's end.
  static PQ_DEVICE hw::Fragment<4> load_secret(const Args& args, const Rows& rows) {
    hw::Fragment<4> secret{};
    PQ_UNROLL
    for (unsigned i = 0; i < 16; ++i) {
      if (const unsigned row = rows.first_row + Rows::State::state_of(i / 4, i % 4); row < args.n) {
        secret[i / 4] |= uint32_t{args.small.at<uint8_t>(rows.index, hw::lane() / 4 * args.n + row)}
                         << i % 4 * 8;
      }
    }
    return secret;
  }

  static PQ_DEVICE void run(const Args& args) {
    const unsigned lane = hw::lane();
    // Lanes four apart have an entry's two bytes. The low one's finishes the first word.
    const unsigned limb = lane / 4 % 2;
    for_each_sliced_band<keccak::Quads::of_states>(args, [&](Rows& rows) {
      const hw::Fragment<4> secret = load_secret(args, rows);
      uint32_t* output = hw::item<uint32_t>(args.output, rows.index) + lane % 4 * 2 * args.n +
                         limb * Rows::width + lane / 8;
      rows.for_each_block([&](unsigned done, int words) {
        const std::array<uint32_t*, 2> entries{output + done * Rows::width,
                                               output + (args.n + done * Rows::width)};
        const int mine = words - static_cast<int>(limb);
        rows.for_each_pair(words, [&](int i, hw::Fragment<4> a, hw::Fragment<4> b) {
          hw::IntSums sums = hw::mma_u8_s8({a[0], b[0], a[1], b[1]}, {secret[0], secret[1]});
          sums = hw::mma_u8_s8({a[2], b[2], a[3], b[3]}, {secret[2], secret[3]}, sums);
          // Only 16 bits of a sum matter, so one word carries two.
          const uint32_t first = hw::pick_bytes(sums[0], sums[1], 0x5410);
          const uint32_t second = hw::pick_bytes(sums[2], sums[3], 0x5410);
          const uint32_t theirs = hw::shuffle_xor(limb == 0 ? second : first, 4);
          const uint32_t low = limb == 0 ? first : theirs;
          const uint32_t high = limb == 0 ? theirs : second;
          if (i < mine) {
            hw::atomic_add(entries[0] + i * Rows::width, low + 256 * high);
            hw::atomic_add(entries[1] + i * Rows::width, (low >> 16) + 256 * (high >> 16));
          }
        });
      });
    });
  }
};

/// S * A^T, as TransposedProduct stores it. Here the sum is over columns, which a quad spans. But a
/// register holds four states, so the right operand keeps them apart: its column 4h + n has row
/// 2m + h of S in byte n, and zeros in the rest.
struct SlicedTransposedProduct {
  static constexpr KernelTraits traits{
      .default_block = 64, .max_block = 256, .unit = Unit::int8_tensor};
  using Args = ProductArgs;
  using Rows = SlicedRows<keccak::Quads::of_columns>;
  /// For each m, and each two registers of states.
  using Sums = std::array<std::array<hw::IntSums, 2>, small_rows / 2>;

  static PQ_DEVICE void store(const Sums& sums, const Args& args, const Rows& rows) {
    const unsigned lane = hw::lane();
    auto* output = hw::item<uint16_t>(args.output, rows.index) + lane / 2 % 2 * args.n;
    PQ_UNROLL
    for (unsigned i = 0; i < 32; ++i) {
      const uint32_t low = sums[i / 8][i / 4 % 2][i % 4];
      const uint32_t high = hw::shuffle_xor(low, 16);
      const unsigned row = rows.first_row + Rows::State::state_of(i % 8 / 2, lane % 2 * 2 + i % 2);
      if (lane < 16 && row < args.n) {
        output[i / 8 * 2 * args.n + row] = static_cast<uint16_t>((low + 256 * high) & args.mask);
      }
    }
  }

  static PQ_DEVICE void run(const Args& args) {
    const unsigned lane = hw::lane();
    const uint32_t my_byte = hw::value_barrier(1U << lane / 4 % 4 * 8);
    for_each_sliced_band<keccak::Quads::of_columns>(args, [&](Rows& rows) {
      auto* small = reinterpret_cast<std::byte*>(hw::item<uint16_t>(args.small.items, rows.index) +
                                                 lane / 16 * args.n + lane % 4);
      Sums sums{};
      rows.for_each_block([&](unsigned done, int words) {
        std::array<const std::byte*, small_rows / 2> columns;
        PQ_UNROLL
        for (unsigned m = 0; m < columns.size(); ++m) {
          columns[m] = hw::advance(small, sizeof(uint16_t), 2 * m * args.n + done * Rows::width);
        }
        rows.for_each_pair(words, [&](int i, hw::Fragment<4> a, hw::Fragment<4> b) {
          PQ_UNROLL
          for (unsigned m = 0; m < sums.size(); ++m) {
            const auto* entries =
                reinterpret_cast<const uint8_t*>(columns[m]) + i * sizeof(keccak::Word);
            const hw::Fragment<2> secret{
                hw::load(entries) * my_byte,
                i + 1 < words ? hw::load(entries + sizeof(keccak::Word)) * my_byte : 0};
            sums[m][0] = hw::mma_u8_s8({a[0], a[1], b[0], b[1]}, secret, sums[m][0]);
            sums[m][1] = hw::mma_u8_s8({a[2], a[3], b[2], b[3]}, secret, sums[m][1]);
          }
        });
      });
      store(sums, args, rows);
    });
  }
};

}  // namespace pqbench::PQ_TARGET::matmul
