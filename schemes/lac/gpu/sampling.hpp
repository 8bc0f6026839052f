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

/// Shared memory with a value for each lane in every row. With words, lanes never conflict.
template <class T, size_t rows>
using Columns = std::array<std::array<T, warp_size>, rows>;

/// Puts a string's values down this lane's column.
template <class T, size_t rows, size_t words>
PQ_DEVICE void put_column(Columns<T, rows>& columns, unsigned first,
                          const hw::Fragment<words>& string) {
  constexpr unsigned in_word = 4 / sizeof(T);
  PQ_UNROLL
  for (unsigned i = 0; i < words * in_word; ++i) {
    columns[first + i][hw::lane()] =
        static_cast<T>(string[i / in_word] >> i % in_word * 8 * sizeof(T));
  }
}

PQ_DEVICE sha2::Digest load_seed(const hw::Words<4>* seed) {
  const auto [a, b, c, d] = hw::load(seed).word;
  const auto [e, f, g, h] = hw::load(seed + 1).word;
  return {a, b, c, d, e, f, g, h};
}

/// AES-256 in counter mode, for up to 256 blocks. Only the last byte varies, so only one look-up of
/// round 1 does, and four of round 2. The rest are made once.
class Stream {
 public:
  PQ_DEVICE Stream(const aes::SharedTable& table, const sha2::Digest& seed)
      : cipher_(table, seed), last_column_(seed[3]) {
    const aes::Block first = cipher_.encrypt<0, 1>({0, 0, 0, 0});
    first_column_ = first[0] ^ cipher_.term(last_column_, 3);
    second_ = with_terms(cipher_.encrypt<2, 2>(first), first[0]);
  }

  [[nodiscard]] PQ_DEVICE aes::Block block(unsigned i) const {
    return cipher_.encrypt<3>(
        with_terms(second_, first_column_ ^ cipher_.term(last_column_ ^ i << 24, 3)));
  }

 private:
  /// Adds, or takes out, what column 0 gives to the next round's state.
  [[nodiscard]] PQ_DEVICE aes::Block with_terms(aes::Block state, uint32_t column) const {
    PQ_UNROLL
    for (unsigned row = 0; row < 4; ++row) {
      state[(4 - row) % 4] ^= cipher_.term(column, row);
    }
    return state;
  }

  aes::Aes256 cipher_;
  uint32_t last_column_;       ///< After round 0, for counter 0.
  uint32_t first_column_ = 0;  ///< After round 1, without the counter's term.
  aes::Block second_{};        ///< After round 2, without that column's terms.
};

/// The values in H(seed), H(H(seed)), and so on. When one lane runs out, all that have room hash
/// ahead, so that a warp makes about as many hashes as its neediest lane.
template <class T>
class Chain {
  static constexpr unsigned link_values = seed_bytes / sizeof(T);
  static constexpr unsigned capacity = 4 * link_values;

 public:
  using Shared = Columns<T, capacity>;

  PQ_DEVICE Chain(Shared& queue, const sha2::Digest& seed) : queue_(queue), link_(seed) {}

  [[nodiscard]] PQ_DEVICE bool is_empty() const { return taken_ == made_; }
  [[nodiscard]] PQ_DEVICE const T& next() const { return queue_[taken_ % capacity][hw::lane()]; }
  PQ_DEVICE void take_if(bool takes) { taken_ += takes ? 1 : 0; }

  /// For the whole warp to call. A lane that wants a value then has one.
  PQ_DEVICE void refill(bool wanted) {
    if (hw::any(wanted && is_empty()) && made_ - taken_ + link_values <= capacity) {
      link_ = sha2::digest(8, [&](unsigned i) { return link_[i % 8]; });
      put_column(queue_, made_ % capacity, link_);
      made_ += link_values;
    }
  }

 private:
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
struct SampleUniform : AesKernel<sizeof(Chain<uint8_t>::Shared)> {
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
      Chain<uint8_t> chain(hw::warp_shared<Chain<uint8_t>::Shared>(), seed);
      PQ_UNROLL_BY(1)
      for (unsigned i = 0; i < args.blocks; ++i) {
        aes::Block block = stream.block(i);
        const auto has_any = [&] {
          return (too_large(block[0]) | too_large(block[1]) | too_large(block[2]) |
                  too_large(block[3])) != 0;
        };
        while (hw::any(has_any())) {
          chain.refill(has_any());
          const uint32_t next = chain.next();
          chain.take_if(has_any());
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

/// How many of the stream's positions a lane places before it waits for the others.
inline constexpr unsigned fixed_run = 32;

template <unsigned n>
struct FixedShared {
  Chain<uint16_t>::Shared queue;
  Columns<uint16_t, fixed_run> positions;
  /// Two bits of two's complement for each coefficient.
  Columns<uint32_t, n / 16> map;
};

/// Half of the weight in 1 and then half in -1, each at the first free place that the stream, and
/// then the chain, names. It writes signed bytes.
template <unsigned n>
struct SampleFixed : AesKernel<sizeof(FixedShared<n>)> {
  using Args = FixedArgs;

  /// Each lane goes at its own pace. If all waited out every collision, they would take three times
  /// as many steps.
  static PQ_DEVICE void place_run(FixedShared<n>& shared, Chain<uint16_t>& chain, uint32_t bits) {
    unsigned placed = 0;
    bool has_collided = false;
    while (hw::any(placed < fixed_run)) {
      chain.refill(has_collided);
      PQ_UNROLL
      for (unsigned step = 0; step < 4; ++step) {
        const uint32_t source =
            has_collided ? hw::shared_address(&chain.next())
                         : hw::shared_address(&shared.positions[placed % fixed_run][hw::lane()]);
        const unsigned position = hw::shared_at<uint16_t>(source);
        const bool moves = has_collided ? !chain.is_empty() : placed < fixed_run;
        chain.take_if(moves & has_collided);
        uint32_t& word = shared.map[position % n / 16][hw::lane()];
        const uint32_t field = hw::funnel_right(bits, bits, 0 - 2 * position);
        const bool places = moves & ((word & field) == 0);
        word |= places ? field : 0;
        placed += places ? 1 : 0;
        has_collided = (moves | has_collided) & !places;
      }
    }
  }

  /// Four fields of the map. Each product moves two bits to where no carry reaches them.
  static PQ_DEVICE uint32_t signed_bytes(uint32_t fields) {
    constexpr uint32_t spread = 0x41041;
    return ((fields & 0x55) * spread & 0x01010101) | ((fields & 0xAA) * spread & 0x02020202) * 0x7F;
  }

  static Writes writes(const Args& args) { return {args.first, args.second}; }

  static PQ_DEVICE void run(const Args& args) {
    const auto& table = SampleFixed::fill_table();
    auto& shared = hw::warp_shared<FixedShared<n>>();
    for_each_in_whole_warps(2 * args.count, [&](size_t poly) {
      const sha2::Digest seed =
          load_seed(hw::item<hw::Words<4>>(args.seeds, poly / 2) + poly % 2 * 2);
      const Stream stream(table, seed);
      Chain<uint16_t> chain(shared.queue, seed);
      for (auto& row : shared.map) {
        row[hw::lane()] = 0;
      }
      PQ_UNROLL_BY(1)
      for (unsigned first = 0; first < args.weight; first += fixed_run) {
        PQ_UNROLL_BY(1)
        for (unsigned i = 0; i < fixed_run; i += 8) {
          put_column(shared.positions, i, stream.block((first + i) / 8));
        }
        place_run(shared, chain, first < args.weight / 2 ? 1 : 3);
      }
      auto* output = hw::item<hw::Words<4>>(poly % 2 == 0 ? args.first : args.second, poly / 2);
      PQ_UNROLL_BY(2)
      for (unsigned row = 0; row < n / 16; ++row) {
        const uint32_t fields = shared.map[row][hw::lane()];
        output[row] = {signed_bytes(fields), signed_bytes(fields >> 8), signed_bytes(fields >> 16),
                       signed_bytes(fields >> 24)};
      }
    });
  }
};

}  // namespace pqbench::PQ_TARGET::lac
