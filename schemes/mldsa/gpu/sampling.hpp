// ML-DSA's samplers (FIPS 204, section 7.3), a warp to a polynomial.
//
// Hashing wants a thread for each state, or less, so an earlier step squeezes as much of each
// stream as is nearly always enough. These only sift it. If it runs out, the warp hashes the seed
// again and squeezes on.
#pragma once

#include "kernels/codec/wide_fields.hpp"
#include "kernels/hash/sponge_warp.hpp"
#include "kernels/hw/decisions.hpp"
#include "kernels/ntt/any_field/butterflies.hpp"
#include "kernels/warp.hpp"
#include "schemes/mldsa/gpu/stages.hpp"

namespace pqbench::PQ_TARGET::mldsa {

/// The shared memory of one warp's arithmetic.
struct Workbench {
  ntt::Exchange exchange;
  Staging staging;
  std::array<keccak::Word, warp_size> block;
};

/// Some bytes of a stream, aligned to 4.
struct Squeezed {
  const std::byte* start;
  unsigned bytes;

  [[nodiscard]] PQ_DEVICE uint32_t word(unsigned i) const {
    return reinterpret_cast<const uint32_t*>(start)[i];
  }
};

/// Feeds a sampler, whose `take` says when it is full. `absorb` makes an empty sponge the stream's.
template <class Function, class Sampler, class Absorb>
PQ_DEVICE Sampler sift(Workbench& bench, Squeezed stored, size_t item, Absorb absorb) {
  if (Sampler sampler; sampler.take(stored, bench.staging)) {
    return sampler;
  }
  keccak::WarpSponge<Function> sponge{item};
  absorb(sponge);
  for (Sampler sampler;; sponge.permute()) {
    hw::sync_warp();
    bench.block[hw::lane()] = sponge.state.word;
    hw::sync_warp();
    const auto* block = reinterpret_cast<const std::byte*>(bench.block.data());
    if (sampler.take({block, Function::rate * sizeof(keccak::Word)}, bench.staging)) {
      return sampler;
    }
  }
}

/// RejNTTPoly (algorithm 30).
struct UniformRule {
  using Function = keccak::Shake128;
  static constexpr unsigned bits = 24;
  static constexpr uint32_t mask = (1U << 23) - 1;
  static constexpr uint32_t limit = q;
  static constexpr unsigned most_bytes = Reserve().matrix;

  static PQ_DEVICE uint32_t value(uint32_t candidate) { return candidate; }
};

/// RejBoundedPoly (algorithm 31). Its values are eta - s, as a secret key holds them.
template <int32_t eta>
struct SmallRule {
  using Function = keccak::Shake256;
  static constexpr unsigned bits = 4;
  static constexpr uint32_t mask = 15;
  static constexpr uint32_t limit = eta == 2 ? 15 : 9;
  static constexpr unsigned most_bytes = Reserve().secret;

  static PQ_DEVICE uint32_t value(uint32_t candidate) {
    return eta == 2 ? candidate - 5 * (candidate * 13 >> 6) : candidate;
  }
};

/// Stages the first 256 candidates that are below the rule's limit. Each lane judges a run of them.
template <class Rule>
class Rejection {
  static constexpr unsigned run = divide_up(8 * Rule::most_bytes / Rule::bits, warp_size);
  static constexpr unsigned run_words = divide_up(run * Rule::bits, 32);

 public:
  PQ_DEVICE bool take(Squeezed stream, Staging& staging) {
    const std::array<uint32_t, run> candidates = read_run(stream);
    const unsigned first = run * hw::lane();
    const unsigned all = 8 * stream.bytes / Rule::bits;
    uint32_t kept = 0;
    PQ_UNROLL
    for (unsigned i = 0; i < run; ++i) {
      kept |= (candidates[i] - Rule::limit) >> 31 << i;
    }
    const unsigned live = std::min(all - std::min(all, first), +run);
    kept = hw::reveal(Decision::skips, kept & ((1U << live) - 1));

    const WarpSums sums = sum_lanes(hw::count_ones(kept));
    unsigned place = filled_ + sums.of_lower_lanes;
    Staging::begin();
    PQ_UNROLL
    for (unsigned i = 0; i < run; ++i) {
      if ((kept >> i & 1) != 0 && place < degree) {
        staging[place++] = Rule::value(candidates[i]);
      }
    }
    Staging::end();
    filled_ += hw::uniform(sums.of_all);
    return filled_ >= degree;
  }

 private:
  static PQ_DEVICE std::array<uint32_t, run> read_run(Squeezed stream) {
    const unsigned first_bit = run * Rule::bits * hw::lane();
    hw::Fragment<run_words + 1> words;
    PQ_UNROLL
    for (unsigned i = 0; i < words.size(); ++i) {
      words[i] = first_bit / 32 + i < stream.bytes / 4 ? stream.word(first_bit / 32 + i) : 0;
    }
    PQ_UNROLL
    for (unsigned i = 0; i < run_words; ++i) {
      words[i] = hw::funnel_right(words[i], words[i + 1], first_bit);
    }
    std::array<uint32_t, run> candidates;
    PQ_UNROLL
    for (unsigned i = 0; i < run; ++i) {
      const unsigned bit = i * Rule::bits;
      candidates[i] = hw::funnel_right(words[bit / 32], words[bit / 32 + 1], bit) & Rule::mask;
    }
    return candidates;
  }

  unsigned filled_ = 0;
};

/// Leaves the polynomial in the staging area.
template <class Rule>
PQ_DEVICE Staging& sample(Workbench& bench, const keccak::Streams& streams, size_t item,
                          unsigned stream) {
  sift<typename Rule::Function, Rejection<Rule>>(
      bench, {streams.of(item, stream), streams.bytes}, item,
      [&](auto& sponge) { sponge.absorb(streams.message(stream)); });
  return bench.staging;
}

/// SampleInBall (algorithm 29). A swap only moves a nonzero coefficient, which keeps its sign, so
/// lane t follows the places of those that steps t and t + 32 made.
template <unsigned tau>
class Ball {
  static constexpr unsigned first_top = degree - tau;
  static_assert(tau <= 2 * warp_size);

 public:
  PQ_DEVICE bool take(Squeezed stream, Staging& /*staging*/) {
    unsigned next = 0;
    if (!std::exchange(has_signs_, true)) {
      signs_ = {stream.word(0), stream.word(1)};
      next = 2;
    }
    for (; next < stream.bytes / 4 && top_ < degree; ++next) {
      const uint32_t word = hw::reveal(Decision::challenge, hw::uniform(stream.word(next)));
      PQ_UNROLL
      for (unsigned byte = 0; byte < 4; ++byte) {
        draw(word >> 8 * byte & 0xFF);
      }
    }
    return top_ == degree;
  }

  template <class Poly>
  PQ_DEVICE Poly polynomial(Staging& staging) const {
    staging.put(Poly{});
    PQ_UNROLL
    for (unsigned i = 0; i < places_.size(); ++i) {
      if (i * warp_size + hw::lane() < tau) {
        staging[places_[i]] = 1 - 2 * (signs_[i] >> hw::lane() & 1);
      }
    }
    Staging::end();
    return staging.get<Poly>();
  }

 private:
  PQ_DEVICE void draw(unsigned place) {
    if (place > top_ || top_ == degree) {
      return;
    }
    PQ_UNROLL
    for (unsigned i = 0; i < places_.size(); ++i) {
      const bool is_new = top_ - first_top == i * warp_size + hw::lane();
      places_[i] = is_new ? place : places_[i] == place ? top_ : places_[i];
    }
    ++top_;
  }

  bool has_signs_ = false;
  unsigned top_ = first_top;
  hw::Fragment<2> signs_{};
  hw::Fragment<2> places_{};
};

/// Eight bytes from any address.
PQ_DEVICE keccak::Word word_at(const std::byte* bytes) {
  keccak::Word word{};
  PQ_UNROLL
  for (unsigned i = 0; i < sizeof word; ++i) {
    word.word[i / 4] |= static_cast<uint32_t>(bytes[i]) << i % 4 * 8;
  }
  return word;
}

/// Absorbs c-tilde from a signature, where it is not aligned.
template <class Sponge>
PQ_DEVICE void absorb_commitment(Sponge& sponge, const std::byte* commitment, unsigned bytes) {
  sponge.absorb_words(bytes / sizeof(keccak::Word), keccak::Shake256::ending(),
                      [&](unsigned i) { return word_at(commitment + i * sizeof(keccak::Word)); });
}

template <Params params, class Poly>
PQ_DEVICE Poly sample_challenge(Workbench& bench, Squeezed stored, const std::byte* commitment) {
  return sift<keccak::Shake256, Ball<params.tau>>(
             bench, stored, 0,
             [&](auto& sponge) { absorb_commitment(sponge, commitment, params.commitment_bytes); })
      .template polynomial<Poly>(bench.staging);
}

}  // namespace pqbench::PQ_TARGET::mldsa
