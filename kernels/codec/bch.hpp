// The binary BCH code of length 511 that corrects t errors, shortened to 256 bits of data. A thread
// holds a codeword, and no branch or address depends on it. Read from the top bit of its first
// byte, a codeword's degrees fall.
#pragma once

#include "base/sizes.hpp"
#include "kernels/hw/hw.hpp"

namespace pqbench::PQ_TARGET::bch {

inline constexpr unsigned field_bits = 9;
inline constexpr unsigned data_words = 8;

/// The product of two elements of GF(2^9) as polynomials in alpha, of degree 16 at most.
constexpr uint32_t unreduced_product(uint32_t a, uint32_t b) {
  uint32_t product = 0;
  for (unsigned bit = 0; bit < field_bits; ++bit) {
    product ^= a * (b & 1U << bit);
  }
  return product;
}

/// By alpha^9 = alpha^4 + 1.
constexpr uint32_t reduce(uint32_t x) {
  for (unsigned pass = 0; pass < 2; ++pass) {
    const uint32_t high = x >> field_bits;
    x = (x & 511) ^ high ^ high << 4;
  }
  return x;
}

constexpr uint32_t times(uint32_t a, uint32_t b) { return reduce(unreduced_product(a, b)); }

struct PowersOfAlpha {
  std::array<uint32_t, 511> at{1};

  constexpr PowersOfAlpha() {
    for (unsigned i = 1; i < at.size(); ++i) {
      at[i] = reduce(2 * at[i - 1]);
    }
  }
};

template <unsigned t>
struct Code {
  static constexpr unsigned parity_bits = field_bits * t;
  static constexpr unsigned bits = 32 * data_words + parity_bits;
  static constexpr unsigned words = divide_up(bits, 32);

  /// The product of the minimal polynomials of alpha, alpha^3, ..., alpha^(2t - 1), without its
  /// leading term. The top bit of the first word is the next.
  struct Generator {
    hw::Fragment<words - data_words> terms{};

    constexpr Generator() {
      std::array<uint32_t, parity_bits + 1> product{1};
      for (unsigned root = 2, degree = 0; degree < parity_bits; root = times(root, 4)) {
        std::array<uint32_t, field_bits + 1> minimal{1};
        for (unsigned k = 1, conjugate = root; k <= field_bits; ++k) {
          for (unsigned i = k; i > 0; --i) {
            minimal[i] ^= times(minimal[i - 1], conjugate);
          }
          conjugate = times(conjugate, conjugate);
        }
        degree += field_bits;
        for (unsigned i = degree; i > 0; --i) {
          for (unsigned k = 1; k <= field_bits && k <= i; ++k) {
            product[i] ^= product[i - k] & minimal[k];
          }
        }
      }
      for (unsigned i = 0; i < parity_bits; ++i) {
        terms[i / 32] |= product[i + 1] << (31 - i % 32);
      }
    }
  };

  /// alpha^(j d) for the degree d of each bit of a codeword's word, sliced into its nine bits.
  struct Slices {
    std::array<std::array<hw::Fragment<field_bits>, words>, 2 * t> at{};

    constexpr Slices() {
      const PowersOfAlpha powers;
      for (unsigned j = 0; j < 2 * t; ++j) {
        for (unsigned place = 0; place < bits; ++place) {
          const uint32_t power = powers.at[j * (bits - 1 - (place ^ 7)) % 511];
          uint32_t* slices = at[j][place / 32].data();
          for (unsigned bit = 0; bit < field_bits; ++bit) {
            slices[bit] |= (power >> bit & 1) << place % 32;
          }
        }
      }
    }
  };
};

struct Args {
  size_t count;
  Items input;
  Items output;
};

/// From a message to its codeword, by long division.
template <unsigned t>
struct Encode : Code<t> {
  static constexpr KernelTraits traits{.unit = Unit::alu};
  using Args = bch::Args;

  static Writes writes(const Args& args) { return {args.output}; }

  static PQ_DEVICE void run(const Args& args) {
    const auto& generator = hw::uniform_table<typename Encode::Generator>.terms;
    for (size_t index = hw::grid_thread(); index < args.count; index += hw::grid_threads()) {
      auto* codeword = hw::item<uint32_t>(args.output, index);
      hw::Fragment<Encode::words - data_words + 1> remainder{};
      for (unsigned word = 0; word < data_words; ++word) {
        codeword[word] = hw::item<uint32_t>(args.input, index)[word];
        remainder[0] ^= hw::pick_bytes(codeword[word], 0, 0x0123);
        PQ_UNROLL_BY(4)
        for (unsigned bit = 0; bit < 32; ++bit) {
          const uint32_t divides = 0U - (remainder[0] >> 31);
          PQ_UNROLL
          for (unsigned i = 0; i + 1 < remainder.size(); ++i) {
            remainder[i] =
                hw::funnel_right(remainder[i + 1], remainder[i], 31) ^ (divides & generator[i]);
          }
        }
      }
      PQ_UNROLL
      for (unsigned i = 0; i + 1 < remainder.size(); ++i) {
        codeword[data_words + i] = hw::pick_bytes(remainder[i], 0, 0x0123);
      }
    }
  }
};

/// From a codeword with at most t errors to its message.
template <unsigned t>
struct Decode : Code<t> {
  static constexpr KernelTraits traits{.default_block = 128, .max_block = 256, .unit = Unit::alu};
  using Args = bch::Args;
  using Slices = Code<t>::Slices;
  using Locator = hw::Fragment<t + 1>;
  /// Element t - 1 + j is the codeword at alpha^j, for j from 1 to 2t - 1. Zeros come before.
  using Syndromes = hw::Fragment<3 * t - 1>;

  static PQ_DEVICE uint32_t parity(uint32_t x) {
    x ^= x >> 1;
    x ^= x >> 2;
    return (x & 0x11111111) * 0x11111111 >> 28 & 1;
  }

  static PQ_DEVICE Syndromes find_syndromes(const hw::Fragment<Decode::words>& received) {
    Syndromes syndromes{};
    PQ_UNROLL
    for (unsigned j = 1; j < 2 * t; ++j) {
      if (j % 2 == 0) {
        syndromes[t - 1 + j] = times(syndromes[t - 1 + j / 2], syndromes[t - 1 + j / 2]);
        continue;
      }
      PQ_UNROLL_BY(1)
      for (unsigned bit = 0; bit < field_bits; ++bit) {
        uint32_t terms = 0;
        PQ_UNROLL
        for (unsigned word = 0; word < Decode::words; ++word) {
          terms ^= received[word] & hw::uniform_table<Slices>.at[j][word][bit];
        }
        syndromes[t - 1 + j] |= parity(terms) << bit;
      }
    }
    return syndromes;
  }

  /// Berlekamp and Massey's algorithm without inversions, and without the steps that a binary code
  /// can skip. The window slides over the syndromes, so that no index is variable.
  static PQ_DEVICE Locator find_locator(Syndromes window) {
    Locator locator{};
    Locator correction{};
    locator[0] = correction[1] = 1;
    uint32_t scale = 1;
    uint32_t length = 0;
    PQ_UNROLL_BY(1)
    for (unsigned step = 0; step < t; ++step) {
      uint32_t sum = 0;
      PQ_UNROLL
      for (unsigned i = 0; i <= t; ++i) {
        sum ^= unreduced_product(window[t - i], locator[i]);
      }
      const uint32_t discrepancy = reduce(sum);
      const uint32_t grows = 0U - (((0U - discrepancy) & ~(step - length)) >> 31);
      const auto if_grows = [grows](uint32_t a, uint32_t b) { return (a & grows) | (b & ~grows); };
      PQ_UNROLL
      for (unsigned from_top = 0; from_top <= t; ++from_top) {
        const unsigned i = t - from_top;
        locator[i] = reduce(unreduced_product(locator[i], scale) ^
                            unreduced_product(correction[i], discrepancy));
        correction[i] = i < 2 ? 0 : if_grows(locator[i - 2], correction[i - 2]);
      }
      scale = if_grows(discrepancy, scale);
      length = if_grows(2 * step + 1 - length, length);
      PQ_UNROLL
      for (unsigned i = 0; i + 2 < window.size(); ++i) {
        window[i] = window[i + 2];
      }
    }
    return locator;
  }

  /// Chien's search of one word's 32 bits at once: where the reversed locator is zero.
  static PQ_DEVICE uint32_t find_errors(const Locator& locator, unsigned word) {
    hw::Fragment<field_bits> sum{};
    PQ_UNROLL_BY(1)
    for (unsigned bit = field_bits; bit-- > 0;) {
      // Horner's rule in alpha.
      sum = {sum[8], sum[0], sum[1], sum[2], sum[3] ^ sum[8], sum[4], sum[5], sum[6], sum[7]};
      PQ_UNROLL
      for (unsigned i = 0; i <= t; ++i) {
        const uint32_t is_set = 0U - (locator[i] >> bit & 1);
        PQ_UNROLL
        for (unsigned slice = 0; slice < field_bits; ++slice) {
          sum[slice] ^= is_set & hw::uniform_table<Slices>.at[t - i][word][slice];
        }
      }
    }
    uint32_t is_not_zero = 0;
    PQ_UNROLL
    for (const uint32_t slice : sum) {
      is_not_zero |= slice;
    }
    return ~is_not_zero;
  }

  static Writes writes(const Args& args) { return {args.output}; }

  static PQ_DEVICE void run(const Args& args) {
    for (size_t index = hw::grid_thread(); index < args.count; index += hw::grid_threads()) {
      const auto* received = hw::item<hw::Fragment<Decode::words>>(args.input, index);
      const Locator locator = find_locator(find_syndromes(hw::Fragment<Decode::words>(*received)));
      PQ_UNROLL_BY(1)
      for (unsigned word = 0; word < data_words; ++word) {
        hw::item<uint32_t>(args.output, index)[word] =
            (*received)[word] ^ find_errors(locator, word);
      }
    }
  }
};

}  // namespace pqbench::PQ_TARGET::bch
