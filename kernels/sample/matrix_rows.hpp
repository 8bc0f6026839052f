// The rows of FrodoKEM's public matrix A, a thread to a row.
//
// A generator is built from the 16-byte seed and the row's number, once its block has called
// `prepare`. Each call of `next`, by the whole warp, gives the row's next `words` words, as
// `put(word, two words)`. The last call may run past the row's end.
#pragma once

#include "kernels/hash/aes.hpp"
#include "kernels/hash/sponge_thread.hpp"

namespace pqbench::PQ_TARGET::matmul {

/// Row i is SHAKE128(i || seed), with i as two bytes.
class ShakeRow {
 public:
  static constexpr unsigned words = 2 * keccak::Shake128::rate;
  static constexpr unsigned default_block = 64;
  static constexpr unsigned passes = 1;
  struct alignas(16) Shared {};

  static PQ_DEVICE void prepare(Shared& /*shared*/) {}

  PQ_DEVICE ShakeRow(const Shared& /*shared*/, const aes::Block& seed, unsigned row) {
    const auto straddling = [&](unsigned i) { return hw::funnel_right(seed[i - 1], seed[i], 16); };
    const std::array<keccak::Word, 2> message{keccak::Word{row | seed[0] << 16, straddling(1)},
                                              keccak::Word{straddling(2), straddling(3)}};
    sponge_.load_last_block(2, keccak::Shake128::ending(seed[3] >> 16, 2),
                            [&](unsigned i) { return message[i % 2]; });
  }

  template <class Put>
  PQ_DEVICE void next(Put put) {
    sponge_.permute();
    PQ_UNROLL
    for (unsigned i = 0; i < words / 2; ++i) {
      put(2 * i, sponge_.state[i]);
    }
  }

 private:
  keccak::ThreadSponge<keccak::Shake128> sponge_;
};

/// Columns j to j + 7 of row i are the encryption, under the seed, of i || j || 0. No S-box of
/// the first two rounds sees both i and j, so the state after them is a sum of two parts: one for
/// the row, and one for the columns, which the warp shares.
class AesRow {
 public:
  static constexpr unsigned words = 32;
  /// Many warps share a table, and keep it for many rows.
  static constexpr unsigned default_block = 256;
  static constexpr unsigned passes = 4;
  using Shared = aes::SharedTable;

  static PQ_DEVICE void prepare(Shared& table) { table.fill(); }

  PQ_DEVICE AesRow(const Shared& table, const aes::Block& seed, unsigned row)
      : cipher_(table, seed), of_row_(sum(start(row), start(0))) {}

  template <class Put>
  PQ_DEVICE void next(Put put) {
    if (blocks_ % warp_size == 0) {
      of_columns_ = start(8 * (blocks_ + hw::lane()) << 16);
    }
    PQ_UNROLL_BY(2)
    for (unsigned word = 0; word < words; word += 4, ++blocks_) {
      const unsigned keeper = blocks_ % warp_size;
      const aes::Block block = cipher_.encrypt<3>(
          sum(of_row_, hw::gather<4>(of_columns_, {keeper, keeper, keeper, keeper})));
      put(word, hw::Words<2>{block[0], block[1]});
      put(word + 2, hw::Words<2>{block[2], block[3]});
    }
  }

 private:
  [[nodiscard]] PQ_DEVICE aes::Block start(uint32_t counter) const {
    return cipher_.encrypt<0, 2>({counter, 0, 0, 0});
  }

  static PQ_DEVICE aes::Block sum(const aes::Block& a, const aes::Block& b) {
    return {a[0] ^ b[0], a[1] ^ b[1], a[2] ^ b[2], a[3] ^ b[3]};
  }

  aes::Aes128 cipher_;
  aes::Block of_row_;
  aes::Block of_columns_{};  ///< Each lane keeps one block's, of the 32 at hand.
  unsigned blocks_ = 0;
};

}  // namespace pqbench::PQ_TARGET::matmul
