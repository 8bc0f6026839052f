// The rows of FrodoKEM's public matrix A, a thread to a row.
//
// A generator is built from the 16-byte seed and the row's number, once its block has called
// `prepare`. Each call of `next` gives the row's next `words` words, as `put(word, two words)`. The
// last call may run past the row's end.
#pragma once

#include "kernels/hash/aes.hpp"
#include "kernels/hash/sponge.hpp"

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

/// Columns j to j + 7 of row i are the encryption, under the seed, of i || j || 0.
class AesRow {
 public:
  static constexpr unsigned words = 32;
  /// Many warps share a table, and keep it for many rows.
  static constexpr unsigned default_block = 256;
  static constexpr unsigned passes = 4;
  using Shared = aes::SharedTable;

  static PQ_DEVICE void prepare(Shared& table) { table.fill(); }

  PQ_DEVICE AesRow(const Shared& table, const aes::Block& seed, unsigned row)
      : cipher_(table, seed), counter_(row) {}

  template <class Put>
  PQ_DEVICE void next(Put put) {
    PQ_UNROLL_BY(2)
    for (unsigned word = 0; word < words; word += 4, counter_ += 8 << 16) {
      const aes::Block block = cipher_.encrypt({counter_, 0, 0, 0});
      put(word, hw::Words<2>{block[0], block[1]});
      put(word + 2, hw::Words<2>{block[2], block[3]});
    }
  }

 private:
  aes::Aes128 cipher_;
  uint32_t counter_;
};

}  // namespace pqbench::PQ_TARGET::matmul
