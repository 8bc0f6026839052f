// AES (FIPS 197) by table, a thread to a block. Its addresses follow the key and the data, so it is
// not for code that must be constant-time, unless both are public.
#pragma once

#include "kernels/hw/hw.hpp"

namespace pqbench::PQ_TARGET::aes {

constexpr uint32_t times_x(uint32_t byte) { return (byte << 1 ^ (byte >> 7) * 0x1B) & 0xFF; }

/// SubBytes then MixColumns of a column's first byte: 2s, s, s, 3s from the low byte up.
struct RoundTable {
  std::array<uint32_t, 256> at{};

  constexpr RoundTable() {
    // x + 1 generates the field, and the inverse of its i-th power is its (255 - i)-th.
    std::array<uint32_t, 256> powers{};
    powers[0] = 1;
    for (unsigned i = 1; i < 256; ++i) {
      powers[i] = powers[i - 1] ^ times_x(powers[i - 1]);
    }
    at[0] = column(0);
    for (unsigned i = 0; i < 255; ++i) {
      at[powers[i]] = column(powers[255 - i]);
    }
  }

  static constexpr uint32_t column(uint32_t inverse) {
    const uint32_t spread = inverse ^ inverse << 1 ^ inverse << 2 ^ inverse << 3 ^ inverse << 4;
    const uint32_t s = (spread ^ spread >> 8 ^ 0x63) & 0xFF;
    return times_x(s) | s << 8 | s << 16 | (times_x(s) ^ s) << 24;
  }
};

/// A copy of the table in each bank of shared memory, so that no two lanes ever conflict.
struct SharedTable {
  std::array<std::array<uint32_t, warp_size>, 256> at;

  /// For the whole block to call.
  PQ_DEVICE void fill() {
    for (unsigned i = hw::warp_index(); i < at.size(); i += hw::block_warps()) {
      at[i][hw::lane()] = hw::load(&hw::table<RoundTable>.at[i]);
    }
    hw::sync_block();
  }
};

/// Four columns, each with its first byte lowest.
using Block = hw::Fragment<4>;

template <unsigned key_words>
class Cipher {
 public:
  PQ_DEVICE Cipher(const SharedTable& table, const hw::Fragment<key_words>& key)
      : my_table_(hw::shared_address(&table.at[0][hw::lane()])) {
    uint32_t constant = 1;
    PQ_UNROLL
    for (unsigned i = 0; i < keys_.size(); ++i) {
      if (i < key_words) {
        keys_[i] = key[i];
        continue;
      }
      uint32_t word = keys_[i - 1];
      if (i % 4 == 0) {
        word = substitute({word, word, word, word}, 0);
      }
      if (i % key_words == 0) {
        word = rotate_left(word, 3) ^ std::exchange(constant, times_x(constant));
      }
      keys_[i] = keys_[i - key_words] ^ word;
    }
  }

  /// Rounds `first` to `last`. Round 0 only adds a key.
  template <unsigned first = 0, unsigned last = key_words + 6>
  [[nodiscard]] PQ_DEVICE Block encrypt(Block state) const {
    PQ_UNROLL
    for (unsigned round = first; round <= last; ++round) {
      Block next;
      PQ_UNROLL
      for (unsigned c = 0; c < 4; ++c) {
        next[c] = keys_[4 * round + c] ^ (round == 0       ? state[c]
                                          : round < rounds ? mix(state, c)
                                                           : substitute(state, c));
      }
      state = next;
    }
    return state;
  }

  /// What one byte of a column adds to the next round's state, in the column that it moves to.
  [[nodiscard]] PQ_DEVICE uint32_t term(uint32_t column, unsigned row) const {
    return rotate_left(look_up(column, row), row);
  }

 private:
  static constexpr unsigned rounds = key_words + 6;

  static PQ_DEVICE uint32_t rotate_left(uint32_t word, unsigned bytes) {
    return hw::funnel_right(word, word, 32 - 8 * bytes);
  }

  /// One dot product picks the byte and makes its whole address, and leaves the ALU pipe free.
  [[nodiscard]] PQ_DEVICE uint32_t look_up(uint32_t column, unsigned row) const {
    return hw::shared_at<uint32_t>(hw::dp4a(column, 4 * warp_size << 8 * row, my_table_));
  }

  [[nodiscard]] PQ_DEVICE uint32_t mix(const Block& state, unsigned c) const {
    return term(state[c], 0) ^ term(state[(c + 1) % 4], 1) ^ term(state[(c + 2) % 4], 2) ^
           term(state[(c + 3) % 4], 3);
  }

  /// Byte 1 of an entry is the S-box's.
  [[nodiscard]] PQ_DEVICE uint32_t substitute(const Block& state, unsigned c) const {
    const auto entry = [&](unsigned row) { return look_up(state[(c + row) % 4], row); };
    return hw::pick_bytes(hw::pick_bytes(entry(0), entry(1), 0x51),
                          hw::pick_bytes(entry(2), entry(3), 0x51), 0x5410);
  }

  uint32_t my_table_;
  hw::Fragment<4 * (rounds + 1)> keys_;
};

using Aes128 = Cipher<4>;
using Aes256 = Cipher<8>;

}  // namespace pqbench::PQ_TARGET::aes
