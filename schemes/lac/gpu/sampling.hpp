// LAC's generator and samplers. Each is serial by definition, so a thread holds a polynomial. None
// is constant-time: the known answers fix where a secret's collisions send it.
#pragma once

#include "kernels/hash/aes.hpp"
#include "kernels/hash/sha2.hpp"
#include "kernels/warp.hpp"
#include "schemes/lac/params.hpp"

namespace pqbench::PQ_TARGET::lac {

using pqbench::lac::q;
using pqbench::lac::seed_bytes;

/// Shared memory with a word for each lane in every row, so that lanes never conflict.
template <size_t rows>
using Columns = std::array<std::array<uint32_t, warp_size>, rows>;

PQ_DEVICE sha2::Digest load_seed(const hw::Words<4>* seed) {
  const auto [a, b, c, d] = hw::load(seed).word;
  const auto [e, f, g, h] = hw::load(seed + 1).word;
  return {a, b, c, d, e, f, g, h};
}

/// AES-256 in counter mode, for up to 256 blocks.
class Stream {
 public:
  PQ_DEVICE Stream(const aes::SharedTable& table, const sha2::Digest& seed)
      : cipher_(table, seed) {}

  [[nodiscard]] PQ_DEVICE aes::Block block(unsigned i) const {
    return cipher_.encrypt({0, 0, 0, i << 24});
  }

 private:
  aes::Aes256 cipher_;
};

/// The bytes of H(seed), H(H(seed)), and so on. When one lane runs out, all that have room hash
/// ahead, so that a warp makes about as many hashes as its neediest lane.
class Chain {
 public:
  using Shared = Columns<32>;

  PQ_DEVICE Chain(Shared& queue, const sha2::Digest& seed) : queue_(queue), link_(seed) {}

  /// For the whole warp to call. A lane that does not want one gets junk.
  template <class T>
  PQ_DEVICE T take(bool wanted) {
    if (hw::any(wanted && taken_ == made_)) {
      hash_ahead();
    }
    const auto value = static_cast<T>(word_at(taken_) >> taken_ % 4 * 8);
    taken_ += wanted ? sizeof(T) : 0;
    return value;
  }

 private:
  PQ_DEVICE uint32_t& word_at(unsigned byte) {
    return queue_[byte / 4 % queue_.size()][hw::lane()];
  }

  PQ_DEVICE void hash_ahead() {
    if (made_ - taken_ + seed_bytes <= 4 * queue_.size()) {
      link_ = sha2::digest(8, [&](unsigned i) { return link_[i % 8]; });
      PQ_UNROLL
      for (const uint32_t word : link_) {
        word_at(made_) = word;
        made_ += 4;
      }
    }
  }

  Shared& queue_;
  sha2::Digest link_;
  unsigned made_ = 0;
  unsigned taken_ = 0;
};

/// A kernel whose blocks hold the AES table, after `before` bytes for each warp.
template <size_t before>
struct AesKernel {
  static constexpr KernelTraits traits{.default_block = 256,
                                       .max_block = 512,
                                       .shared_per_warp = before,
                                       .shared_per_block = sizeof(aes::SharedTable),
                                       .passes = 4,
                                       .unit = Unit::alu};

  static PQ_DEVICE const aes::SharedTable& fill_table() {
    auto& table = hw::block_shared<aes::SharedTable>(before);
    table.fill();
    return table;
  }
};

struct ExpandArgs {
  size_t count;
  Items seed;
  Items output;
  unsigned blocks;
};

struct Expand : AesKernel<0> {
  using Args = ExpandArgs;

  static Writes writes(const Args& args) { return {args.output}; }

  static PQ_DEVICE void run(const Args& args) {
    const auto& table = fill_table();
    for_each_in_whole_warps(args.count, [&](size_t index) {
      const Stream stream(table, load_seed(hw::item<hw::Words<4>>(args.seed, index)));
      PQ_UNROLL_BY(1)
      for (unsigned i = 0; i < args.blocks; ++i) {
        hw::item<hw::Words<4>>(args.output, index)[i] = {stream.block(i)};
      }
    });
  }
};

/// The stream, with each byte of q or more replaced by the chain's next that is not.
struct SampleUniform : AesKernel<sizeof(Chain::Shared)> {
  using Args = ExpandArgs;

  /// The top bit of each byte that is q or more.
  static PQ_DEVICE uint32_t too_large(uint32_t bytes) {
    return ((bytes & 0x7F7F7F7F) + (256 - q) * 0x01010101) & bytes & 0x80808080;
  }

  static Writes writes(const Args& args) { return {args.output}; }

  static PQ_DEVICE void run(const Args& args) {
    const auto& table = fill_table();
    for_each_in_whole_warps(args.count, [&](size_t index) {
      const sha2::Digest seed = load_seed(hw::item<hw::Words<4>>(args.seed, index));
      const Stream stream(table, seed);
      Chain chain(hw::warp_shared<Chain::Shared>(), seed);
      PQ_UNROLL_BY(1)
      for (unsigned i = 0; i < args.blocks; ++i) {
        aes::Block block = stream.block(i);
        const auto has_any = [&] {
          return (too_large(block[0]) | too_large(block[1]) | too_large(block[2]) |
                  too_large(block[3])) != 0;
        };
        while (hw::any(has_any())) {
          const uint32_t next = chain.take<uint8_t>(has_any());
          bool is_pending = true;
          PQ_UNROLL
          for (uint32_t& word : block) {
            const uint32_t flags = is_pending ? too_large(word) : 0;
            const uint32_t unit = (flags & (0 - flags)) >> 7;
            word = (word & ~(0xFF * unit)) | next * unit;
            is_pending &= flags == 0;
          }
        }
        hw::item<hw::Words<4>>(args.output, index)[i] = {block};
      }
    });
  }
};

struct FixedArgs {
  size_t count;
  unsigned weight;
  Items seeds;  ///< Two for each item.
  Items first;
  Items second;
};

template <unsigned n>
struct FixedShared {
  Chain::Shared queue;
  /// Two bits of two's complement for each coefficient.
  Columns<n / 16> map;
};

/// Half of the weight in 1 and then half in -1, each at the first free place that the stream, and
/// then the chain, names. It writes signed bytes.
template <unsigned n>
struct SampleFixed : AesKernel<sizeof(FixedShared<n>)> {
  using Args = FixedArgs;

  static PQ_DEVICE void place(FixedShared<n>& shared, Chain& chain, unsigned position,
                              uint32_t bits) {
    for (bool is_pending = true;; position = chain.take<uint16_t>(is_pending)) {
      uint32_t& word = shared.map[position % n / 16][hw::lane()];
      // Coefficients 4j to 4j + 3 lie a byte apart, so that a mask makes them a word.
      const unsigned shift = position % 4 * 8 + position / 4 % 4 * 2;
      if (is_pending && (word >> shift & 1) == 0) {
        word |= bits << shift;
        is_pending = false;
      }
      if (!hw::any(is_pending)) {
        return;
      }
    }
  }

  static Writes writes(const Args& args) { return {args.first, args.second}; }

  static PQ_DEVICE void run(const Args& args) {
    const auto& table = SampleFixed::fill_table();
    auto& shared = hw::warp_shared<FixedShared<n>>();
    for_each_in_whole_warps(2 * args.count, [&](size_t poly) {
      const sha2::Digest seed =
          load_seed(hw::item<hw::Words<4>>(args.seeds, poly / 2) + poly % 2 * 2);
      const Stream stream(table, seed);
      Chain chain(shared.queue, seed);
      for (auto& row : shared.map) {
        row[hw::lane()] = 0;
      }
      PQ_UNROLL_BY(1)
      for (unsigned first = 0; first < args.weight; first += 8) {
        aes::Block positions = stream.block(first / 8);
        PQ_UNROLL_BY(1)
        for (unsigned k = 0; k < 8; ++k) {
          place(shared, chain, positions[0], first < args.weight / 2 ? 1 : 3);
          PQ_UNROLL
          for (unsigned i = 0; i < 4; ++i) {
            positions[i] = hw::funnel_right(positions[i], positions[(i + 1) % 4], 16);
          }
        }
      }
      auto* output = hw::item<hw::Words<4>>(poly % 2 == 0 ? args.first : args.second, poly / 2);
      PQ_UNROLL_BY(2)
      for (unsigned row = 0; row < n / 16; ++row) {
        hw::Words<4> bytes;
        PQ_UNROLL
        for (unsigned i = 0; i < 4; ++i) {
          const uint32_t pairs = shared.map[row][hw::lane()] >> 2 * i;
          bytes.word[i] = (pairs & 0x01010101) | (pairs & 0x02020202) * 0x7F;
        }
        output[row] = bytes;
      }
    });
  }
};

}  // namespace pqbench::PQ_TARGET::lac
