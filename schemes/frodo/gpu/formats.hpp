// FrodoKEM's kernels around its products: sampling, packing and the message's encoding. Together
// they are a few hundredths of its work, so they are written for any parameter set at once. A warp
// holds an item.
#pragma once

#include "schemes/frodo/gpu/stages.hpp"

namespace pqbench::PQ_TARGET::frodo {

inline constexpr unsigned square = n_bar * n_bar;
inline constexpr KernelTraits format_traits{.default_block = 128, .unit = Unit::alu};

/// Turns 16-bit words of a stream into samples, as 16-bit words too. Every entry of the table is
/// compared.
struct SampleNoise {
  static constexpr KernelTraits traits = format_traits;

  struct Args {
    size_t count;
    Level level;
    Items stream;
    Items samples;
    unsigned entries;
  };

  static PQ_DEVICE uint32_t sample(const Level& level, uint32_t y) {
    uint32_t size = 0;
    PQ_UNROLL
    for (const uint32_t entry : level.noise_table) {
      size += (entry - (y >> 1)) >> 31;
    }
    const uint32_t sign = y & 1;
    return (size ^ (0U - sign)) + sign;
  }

  static Writes writes(const Args& args) { return {args.samples}; }

  static PQ_DEVICE void run(const Args& args) {
    hw::for_each_by_warp(args.count, [&](size_t index) {
      const auto* stream = hw::item<uint32_t>(args.stream, index);
      auto* samples = hw::item<uint32_t>(args.samples, index);
      PQ_UNROLL_BY(4)
      for (unsigned i = hw::lane(); i < args.entries / 2; i += warp_size) {
        const uint32_t two = hw::load(stream + i);
        samples[i] =
            hw::pick_bytes(sample(args.level, two & 0xFFFF), sample(args.level, two >> 16), 0x5410);
      }
    });
  }
};

/// Packed strings are big-endian throughout.
PQ_DEVICE uint32_t swap_bytes(uint32_t word) { return hw::pick_bytes(word, 0, 0x0123); }

PQ_DEVICE uint32_t packed_entry(const Level& level, const uint32_t* words, unsigned i) {
  const unsigned end = (i + 1) * level.q_bits;
  const uint32_t first = swap_bytes(hw::load(words + i * level.q_bits / 32));
  const uint32_t last = swap_bytes(hw::load(words + (end - 1) / 32));
  return hw::funnel_right(last, first, 0U - end) & ((1U << level.q_bits) - 1);
}

/// To an n x 8 matrix of 16-bit entries, from a packed one or from its packed transpose.
struct Unpack {
  static constexpr KernelTraits traits = format_traits;

  struct Args {
    size_t count;
    Level level;
    Items packed;
    bool transposes;
    Items matrix;
  };

  static Writes writes(const Args& args) { return {args.matrix}; }

  static PQ_DEVICE void run(const Args& args) {
    hw::for_each_by_warp(args.count, [&](size_t index) {
      const auto* packed = hw::item<uint32_t>(args.packed, index);
      auto* matrix = hw::item<uint16_t>(args.matrix, index);
      PQ_UNROLL_BY(4)
      for (unsigned i = hw::lane(); i < args.level.strip(); i += warp_size) {
        matrix[i] = packed_entry(args.level, packed,
                                 args.transposes ? i % n_bar * args.level.n + i / n_bar : i);
      }
    });
  }
};

/// Packs a product plus its noise, and plus the encoded message if there is one.
struct AddAndPack {
  static constexpr KernelTraits traits = format_traits;

  struct Args {
    size_t count = 0;
    Level level{};
    unsigned entries = 0;
    Strided product{};
    bool transposes = false;  ///< The product is 8 x n, and the result n x 8.
    Items noise{};
    Items message{};
    Items packed{};
  };

  static PQ_DEVICE uint32_t entry(const Args& args, size_t index, unsigned i) {
    const Level& level = args.level;
    uint32_t sum =
        args.product.at<uint16_t>(index, args.transposes ? i % n_bar * level.n + i / n_bar : i) +
        hw::load(hw::item<uint16_t>(args.noise, index) + i);
    if (args.message.base != nullptr) {
      const auto* words = hw::item<uint32_t>(args.message, index);
      const unsigned bit = i * level.message_bits;
      const uint32_t bits =
          hw::funnel_right(words[bit / 32], words[(bit + level.message_bits - 1) / 32], bit);
      sum += bits << (level.q_bits - level.message_bits);
    }
    return sum & ((1U << level.q_bits) - 1);
  }

  /// A word starts within one entry, and ends within the third after it at the latest.
  static Writes writes(const Args& args) { return {args.packed}; }

  static PQ_DEVICE void run(const Args& args) {
    const unsigned bits = args.level.q_bits;
    hw::for_each_by_warp(args.count, [&](size_t index) {
      auto* packed = hw::item<uint32_t>(args.packed, index);
      for (unsigned word = hw::lane(); word < args.entries * bits / 32; word += warp_size) {
        const unsigned first = 32 * word / bits;
        uint64_t joined = 0;
        PQ_UNROLL
        for (unsigned i = 0; i < 4; ++i) {
          joined = joined << bits | entry(args, index, std::min(first + i, args.entries - 1));
        }
        packed[word] =
            swap_bytes(static_cast<uint32_t>(joined >> ((first + 4) * bits - 32 * (word + 1))));
      }
    });
  }
};

/// mu = Decode(C - B' * S). A lane makes one byte of it.
struct DecodeMessage {
  static constexpr KernelTraits traits = format_traits;

  struct Args {
    size_t count;
    Level level;
    Items c;     ///< Packed.
    Items mask;  ///< The transpose of B' * S.
    Items message;
  };

  static Writes writes(const Args& args) { return {args.message}; }

  static PQ_DEVICE void run(const Args& args) {
    const Level& level = args.level;
    const unsigned dropped = level.q_bits - level.message_bits;
    hw::for_each_by_warp(args.count, [&](size_t index) {
      if (hw::lane() >= level.secret_bytes()) {
        return;
      }
      uint32_t byte = 0;
      for (unsigned bit = 0; bit < 8; ++bit) {
        const unsigned place = 8 * hw::lane() + bit;
        const unsigned i = place / level.message_bits;
        const uint32_t rounded =
            packed_entry(level, hw::item<uint32_t>(args.c, index), i) -
            hw::item<uint16_t>(args.mask, index)[i % n_bar * n_bar + i / n_bar] +
            (1U << (dropped - 1));
        byte |= (rounded >> (dropped + place % level.message_bits) & 1) << bit;
      }
      hw::item<uint8_t>(args.message, index)[hw::lane()] = static_cast<uint8_t>(byte);
    });
  }
};

}  // namespace pqbench::PQ_TARGET::frodo
