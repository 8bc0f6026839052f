// Saber's products with their rounding and packing, by any method. One warp holds an item.
#pragma once

#include "kernels/codec/polynomials.hpp"
#include "kernels/codec/select.hpp"
#include "schemes/saber/gpu/stages.hpp"

namespace pqbench::PQ_TARGET::saber {

/// What every method takes.
using Operand = PlainPoly<Runs<4>>;

/// A kernel that multiplies `rows` rows of l polynomials by a secret vector.
template <ProductMethod Method, unsigned l, unsigned rows>
struct ProductKernel {
  using Shared = Method::template Shared<rows>;
  using Sum = PlainPoly<typename Method::Layout>;

  /// LightSaber and FireSaber spill a few words unless they have a row's registers to spare.
  static constexpr KernelTraits traits{.default_block = 128,
                                       .max_block = Method::max_block(l == 3 ? rows : rows + 1),
                                       .min_architecture = Method::min_architecture,
                                       .shared_per_warp = sizeof(Shared) + sizeof(Staging),
                                       .unit = unit_of<Method>()};

  template <class Secret, class Entry>
  static PQ_DEVICE std::array<Sum, rows> multiply(Secret secret, Entry entry) {
    SlotArrays<rows> sums{};
    PQ_UNROLL_BY(1)
    for (unsigned j = 0; j < l; ++j) {
      const Operand s = secret(j);
      assert_slots(s.slots, INT8_MIN, INT8_MAX, "a coefficient of the secret");
      Method::accumulate(
          hw::warp_shared<Shared>(), s.slots,
          [&](unsigned i) { return Operand(entry(i, j)).slots; }, sums);
    }
    return make_polys<rows>([&](unsigned i) { return Sum{sums[i]}; });
  }

  template <unsigned bits>
  static PQ_DEVICE Operand unpack(const uint32_t* words, unsigned i) {
    return decode<bits, Operand>(words + i * encoded_words(bits));
  }

  /// Calls `put(first_word + i, word)` for each word of `bits` bits of each coefficient, from bit
  /// `lowest` up.
  template <unsigned bits, unsigned lowest, class Poly, class Put>
  static PQ_DEVICE void pack(const Poly& poly, unsigned first_word, Put put) {
    // Lifted out of the loop over items, these addresses would spill.
    const unsigned lane = rows < 4 ? hw::use_here(hw::lane()) % warp_size : hw::lane();
    Staging& staging = (&hw::warp_shared<Staging>(sizeof(Shared)))[hw::use_here(0)];
    encode<bits>(
        map(poly, [](int32_t x) { return x >> lowest & ((1 << bits) - 1); }), staging,
        [&](unsigned i, uint32_t word) { put(first_word + i, word); }, lane);
  }

  /// Packs the first l rows, rounded from q to p.
  template <class Put>
  static PQ_DEVICE void pack_rounded(const std::array<Sum, rows>& sums, Put put) {
    PQ_UNROLL
    for (unsigned i = 0; i < l; ++i) {
      pack<p_bits, q_bits - p_bits>(map(sums[i], [](int32_t x) { return x + Params::h1; }),
                                    i * encoded_words(p_bits), put);
    }
  }
};

template <ProductMethod Method, unsigned l>
struct Kernels {
  static constexpr Params params = parameter_sets[l - 2];
  static constexpr unsigned mu = params.mu;
  static constexpr unsigned t_bits = params.t_bits;
  static constexpr int h2 = params.h2();
  static constexpr size_t matrix_bytes = params.matrix_bytes();
  static constexpr unsigned rounded_words = l * encoded_words(p_bits);
  static constexpr unsigned seed_words = seed_bytes / 4;

  static PQ_DEVICE Operand sample_secret(const uint32_t* noise, unsigned j) {
    return sample_cbd<mu / 2, Runs<4>>(noise + j * encoded_words(mu));
  }

  struct Keygen : ProductKernel<Method, l, l> {
    using Args = KeygenArgs;

    static Writes writes(const Args& args) { return {args.pk, args.sk}; }

    static PQ_DEVICE void run(const Args& args) {
      hw::for_each_by_warp(args.count, [&](size_t index) {
        const uint32_t* matrix = hw::prefetched_item<matrix_bytes>(args.matrix, index);
        const uint32_t* noise = hw::prefetched_item<32 * mu * l>(args.noise, index);
        auto* pk = hw::item<uint32_t>(args.pk, index);
        auto* sk = hw::item<uint32_t>(args.sk, index);
        uint32_t* pk_copy = sk + l * encoded_words(q_bits);
        const auto kept_secret = [&](unsigned j) {
          const Operand s = sample_secret(noise, j);
          Keygen::template pack<q_bits, 0>(s, j * encoded_words(q_bits),
                                           [&](unsigned at, uint32_t word) { sk[at] = word; });
          return s;
        };
        const auto transposed = [&](unsigned i, unsigned j) {
          return Keygen::template unpack<q_bits>(matrix, j * l + i);
        };
        Keygen::pack_rounded(Keygen::multiply(kept_secret, transposed),
                             [&](unsigned at, uint32_t word) { pk[at] = pk_copy[at] = word; });
        if (const unsigned lane = hw::lane(); lane < seed_words) {
          pk_copy[rounded_words + lane] = pk[rounded_words + lane];
          pk_copy[rounded_words + 2 * seed_words + lane] = hw::item<uint32_t>(args.z, index)[lane];
        }
      });
    }
  };

  /// The public key is the matrix's last row.
  struct Encrypt : ProductKernel<Method, l, l + 1> {
    using Args = EncryptArgs;

    static Writes writes(const Args& args) {
      return {args.rejection.base != nullptr ? args.key : args.ct};
    }

    static PQ_DEVICE void run(const Args& args) {
      const bool compares = args.rejection.base != nullptr;
      hw::for_each_by_warp(args.count, [&](size_t index) {
        const uint32_t* matrix = hw::prefetched_item<matrix_bytes>(args.matrix, index);
        const uint32_t* noise = hw::prefetched_item<32 * mu * l>(args.noise, index);
        const uint32_t* pk = hw::prefetched_item<4 * rounded_words>(args.pk, index);
        const uint32_t* m = hw::prefetched_item<seed_bytes>(args.m, index);
        if (compares) {
          hw::prefetched_item<4 * (rounded_words + encoded_words(t_bits))>(args.ct, index);
        }
        const auto sums =
            Encrypt::multiply([&](unsigned j) { return sample_secret(noise, j); },
                              [&](unsigned i, unsigned j) {
                                return i < l ? Encrypt::template unpack<q_bits>(matrix, i * l + j)
                                             : Encrypt::template unpack<p_bits>(pk, j);
                              });
        const auto v =
            map(sums[l], decode<1, typename Encrypt::Sum>(m),
                [](int32_t x, int32_t bit) { return x + Params::h1 - (bit << (p_bits - 1)); });
        const auto pack_all = [&](auto put) {
          Encrypt::pack_rounded(sums, put);
          Encrypt::template pack<t_bits, p_bits - t_bits>(v, rounded_words, put);
        };

        auto* ct = hw::item<uint32_t>(args.ct, index);
        if (compares) {
          uint32_t difference = 0;
          pack_all([&](unsigned at, uint32_t word) { difference |= word ^ hw::load(ct + at); });
          reject_if_different(difference, hw::item<uint32_t>(args.key, index),
                              hw::item<uint32_t>(args.rejection, index), seed_words);
        } else {
          pack_all([&](unsigned at, uint32_t word) { ct[at] = word; });
        }
      });
    }
  };

  /// The secret key's coefficients are taken as signed bytes, which all that keygen makes are.
  struct Decrypt : ProductKernel<Method, l, 1> {
    using Args = ProductArgs;

    static Writes writes(const Args& args) { return {args.output}; }

    static PQ_DEVICE void run(const Args& args) {
      hw::for_each_by_warp(args.count, [&](size_t index) {
        const uint32_t* ct =
            hw::prefetched_item<4 * (rounded_words + encoded_words(t_bits))>(args.full, index);
        const uint32_t* sk = hw::prefetched_item<4 * l * encoded_words(q_bits)>(args.small, index);
        auto* m = hw::item<uint32_t>(args.output, index);
        const auto sums = Decrypt::multiply(
            [&](unsigned j) {
              return decode_small<q_bits, Operand>(sk + j * encoded_words(q_bits));
            },
            [&](unsigned /*i*/, unsigned j) { return Decrypt::template unpack<p_bits>(ct, j); });
        const auto v = map(sums[0], decode<t_bits, typename Decrypt::Sum>(ct + rounded_words),
                           [](int32_t x, int32_t c) { return x + h2 - (c << (p_bits - t_bits)); });
        Decrypt::template pack<1, p_bits - 1>(v, 0,
                                              [&](unsigned at, uint32_t word) { m[at] = word; });
      });
    }
  };

  /// 16-bit coefficients times signed bytes, to 16-bit coefficients modulo 2^bits.
  template <unsigned rows, unsigned bits>
  struct Standalone : ProductKernel<Method, l, rows> {
    using Args = ProductArgs;

    static Writes writes(const Args& args) { return {args.output}; }

    static PQ_DEVICE void run(const Args& args) {
      hw::for_each_by_warp(args.count, [&](size_t index) {
        const uint32_t* full =
            hw::prefetched_item<4 * rows * l * encoded_words(16)>(args.full, index);
        const uint32_t* small = hw::prefetched_item<4 * l * encoded_words(8)>(args.small, index);
        const auto sums = Standalone::multiply(
            [&](unsigned j) { return decode_small<8, Operand>(small + j * encoded_words(8)); },
            [&](unsigned i, unsigned j) {
              return Standalone::template unpack<16>(full, i * l + j);
            });
        PQ_UNROLL
        for (unsigned i = 0; i < rows; ++i) {
          store_pairs<16>(map(sums[i], [](int32_t x) { return x & ((1 << bits) - 1); }),
                          hw::item<uint32_t>(args.output, index) + i * encoded_words(16));
        }
      });
    }
  };
};

}  // namespace pqbench::PQ_TARGET::saber
