// LAC's products with their noise and packing, by any method. One warp holds an item.
#pragma once

#include <cstdlib>

#include "kernels/product/ring_methods.hpp"
#include "schemes/lac/params.hpp"

namespace pqbench::PQ_TARGET::lac {

using pqbench::lac::Params;
using pqbench::lac::q;
using pqbench::lac::seed_bytes;

template <unsigned n>
using Ring = ring::Ring<n, q, Structure::negacyclic>;

/// A polynomial of the key, and one of the item. One holds residues, and the other signed bytes.
struct Factors {
  Items key;
  Items each;
};

template <class R, class Method, Operands kind>
PQ_DEVICE R::Poly multiply(const ring::KeyProducts<Method, kind>& products, const Factors& factors,
                           size_t index) {
  constexpr bool is_key_full = kind == Operands::full_by_small;
  using Key = std::conditional_t<is_key_full, uint8_t, int8_t>;
  using Each = std::conditional_t<is_key_full, int8_t, uint8_t>;
  return products.template multiply<kind>(
      [&] { return R::load(hw::item<Key>(factors.key, index)); },
      R::load(hw::item<Each>(factors.each, index)));
}

template <class Method>
using Staging = std::array<hw::Words<2>, Method::Ring::n / 8>;

/// The product's residues in shared memory, in groups of eight: one for each byte of a codeword.
template <class Method, Operands kind>
PQ_DEVICE const hw::Words<2>* stage_product(const ring::KeyProducts<Method, kind>& products,
                                            const Factors& factors, size_t index) {
  using R = Method::Ring;
  auto& groups = hw::warp_shared<Staging<Method>>(sizeof(typename Method::Shared));
  R::store(map(multiply<R>(products, factors, index), [](int32_t x) { return R::reduce(x); }),
           reinterpret_cast<uint8_t*>(groups.data()));
  hw::sync_warp();
  return groups.data();
}

PQ_DEVICE int32_t byte_of(hw::Words<2> group, unsigned i) {
  return static_cast<uint8_t>(group.word[i / 4] >> i % 4 * 8);
}

struct NoisyProductArgs {
  size_t count;
  Factors factors;
  Items noise;
  Items output;
};

/// The public key's b = a s + e, or the ciphertext's c1 = a r + e1.
template <class Method>
struct NoisyProduct {
  using R = Method::Ring;
  using Args = NoisyProductArgs;
  using Products = ring::KeyProducts<Method, Operands::full_by_small>;
  static constexpr KernelTraits traits = Products::traits(0);

  static Writes writes(const Args& args) { return {args.output}; }

  static PQ_DEVICE void run(const Args& args) {
    Products::for_each(args.count, traits.shared_per_warp,
                       [&](const Products& products, size_t index) {
                         hw::prefetched_item<R::n>(args.noise, index);
                         const auto product = multiply<R>(products, args.factors, index);
                         R::store(map(product, R::load(hw::item<int8_t>(args.noise, index)),
                                      [](int32_t x, int32_t e) { return R::reduce(x + e); }),
                                  hw::item<uint8_t>(args.output, index));
                       });
  }
};

struct CarryArgs {
  size_t count;
  Params params;
  Factors factors;  ///< b and r.
  Items stream;     ///< The whole blocks behind e2.
  Items codeword;
  Items c2;
};

/// c2: the top four bits of b r + e2 + 125 y, for the codeword y.
template <class Method>
struct CarryMessage {
  using R = Method::Ring;
  using Args = CarryArgs;
  using Products = ring::KeyProducts<Method, Operands::full_by_small>;
  static constexpr KernelTraits traits = Products::traits(0, sizeof(Staging<Method>));

  /// The generator's quirk: a last partial block lands at the byte numbered as the last whole one,
  /// and zeros stay in its place.
  static PQ_DEVICE uint32_t noise_byte(const uint8_t* stream, unsigned bytes, unsigned at) {
    const unsigned whole = bytes / 16;
    const unsigned landed = at - (whole - 1);
    return at < 16 * whole ? hw::load(stream + (landed < bytes % 16 ? 16 * whole + landed : at))
                           : 0;
  }

  static Writes writes(const Args& args) { return {args.c2}; }

  static PQ_DEVICE void run(const Args& args) {
    const Params& params = args.params;
    const unsigned plane_bytes = params.carriers() / 8;
    Products::for_each(
        args.count, traits.shared_per_warp, [&](const Products& products, size_t index) {
          const auto* stream = hw::item<uint8_t>(args.stream, index);
          const hw::Words<2>* masks = stage_product(products, args.factors, index);
          for (unsigned at = hw::lane(); at < plane_bytes; at += warp_size) {
            // Without the last two planes, their factor is 1 - 0.
            std::array<uint32_t, 4> planes{0, 0, 0xFF, 0};
            PQ_UNROLL
            for (unsigned plane = 0; plane < planes.size(); ++plane) {
              if (plane < params.noise_planes) {
                planes[plane] = noise_byte(stream, params.noise_bytes(), plane * plane_bytes + at);
              }
            }
            const unsigned code_bytes = params.code_bits() / 8;
            const uint32_t y =
                hw::item<uint8_t>(args.codeword, index)[at < code_bytes ? at : at - code_bytes];
            uint32_t nibbles = 0;
            PQ_UNROLL
            for (unsigned i = 0; i < 8; ++i) {
              const auto bit = [i](uint32_t bits) { return static_cast<int32_t>(bits >> i & 1); };
              const int32_t noise =
                  (bit(planes[0]) - bit(planes[1])) * (bit(planes[2]) - bit(planes[3]));
              const int32_t v = R::reduce(byte_of(masks[at], i) + noise + q / 2 * bit(y));
              // The packing's quirk: a low nibble that rounds up to 16 spills into its neighbour.
              nibbles ^= ((v + 8U) / 16 & (i % 2 == 0 ? 31 : 15)) << 4 * i;
            }
            hw::item<uint32_t>(args.c2, index)[at] = nibbles;
          }
          hw::sync_warp();
        });
  }
};

struct DecryptArgs {
  size_t count;
  Params params;
  Factors factors;  ///< s and c1.
  Items c2;
  Items codeword;
};

/// The codeword as received: which coefficients of c2 - c1 s lie nearer to 125 than to 0.
template <class Method>
struct Decrypt {
  using R = Method::Ring;
  using Args = DecryptArgs;
  using Products = ring::KeyProducts<Method, Operands::small_by_full>;
  static constexpr KernelTraits traits = Products::traits(0, sizeof(Staging<Method>));

  static Writes writes(const Args& args) { return {args.codeword}; }

  static PQ_DEVICE void run(const Args& args) {
    const Params& params = args.params;
    const unsigned code_bytes = params.code_bits() / 8;
    Products::for_each(
        args.count, traits.shared_per_warp, [&](const Products& products, size_t index) {
          const hw::Words<2>* masks = stage_product(products, args.factors, index);
          const auto* c2 = hw::item<uint32_t>(args.c2, index);
          for (unsigned at = hw::lane(); at < params.code_bytes(); at += warp_size) {
            // A lone carrier is measured from both 124 and 125, which gives 62 <= u <= 187.
            const unsigned first = std::min(at, code_bytes - 1);
            const unsigned second = first + (params.repeats - 1) * code_bytes;
            const int32_t second_centre = params.repeats == 1 ? q / 2 - 1 : q / 2;
            const auto offset = [&](unsigned group, unsigned i, int32_t centre) {
              const int32_t v = 16 * static_cast<int32_t>(hw::load(c2 + group) >> 4 * i & 15);
              return std::abs(R::reduce(v - byte_of(masks[group], i)) - centre);
            };
            uint32_t bits = 0;
            PQ_UNROLL
            for (unsigned i = 0; i < 8; ++i) {
              bits |= static_cast<uint32_t>(
                          offset(first, i, q / 2) + offset(second, i, second_centre) <= q / 2)
                      << i;
            }
            hw::item<uint8_t>(args.codeword, index)[at] = static_cast<uint8_t>(bits);
          }
          hw::sync_warp();
        });
  }
};

}  // namespace pqbench::PQ_TARGET::lac
