// NTRU's encryption and decryption (specification, section 1.11), by any method. One warp holds an
// item.
#pragma once

#include "kernels/codec/select.hpp"
#include "kernels/product/ring_methods.hpp"
#include "schemes/ntru/gpu/formats.hpp"

namespace pqbench::PQ_TARGET::ntru {

template <class Method>
struct Arithmetic : Formats<Method::Ring::n, sizeof(typename Method::Shared)> {
  using F = Formats<Method::Ring::n, sizeof(typename Method::Shared)>;
  using R = F::R;
  using Poly = F::Poly;
  static constexpr size_t sk_h_offset = F::params.sk_h_offset();

  /// HRSS lifts m to (x - 1) b, where b = m / (x - 1) modulo 3 and Phi. With S the sum of m, and as
  /// n = 2 modulo 3, b[i] = -(m[0] + ... + m[i]) - (i + 1) S. Coefficients past n - 2 are zero.
  static PQ_DEVICE Poly lift(const Poly& m) {
    if constexpr (!F::params.is_hrss) {
      return m;
    }
    const int32_t sum = ternary_of(warp_sum(m));
    Poly lifted;
    int32_t of_lower_tiles = 0;
    PQ_UNROLL
    for (unsigned slot = 0; slot < R::slots; slot += 2) {
      const WarpSums pairs = sum_lanes(m[slot] + m[slot + 1]);
      const int32_t before =
          -of_lower_tiles - pairs.of_lower_lanes - static_cast<int32_t>(index_of(slot)) * sum;
      const int32_t first = before - m[slot] - sum;
      const int32_t second = first - m[slot + 1] - sum;
      lifted[slot] = ternary_of(before) - ternary_of(first);
      lifted[slot + 1] = ternary_of(first) - ternary_of(second);
      of_lower_tiles += pairs.of_all;
    }
    return lifted;
  }
};

struct EncryptArgs {
  size_t count;
  Items pk;
  Items r;
  Items m;
  Items ct;
};

template <class Method>
struct Encrypt : Arithmetic<Method> {
  using F = Arithmetic<Method>;
  using R = F::R;
  using Args = EncryptArgs;
  using Products = ring::KeyProducts<Method, Operands::full_by_small>;
  static constexpr KernelTraits traits = Products::traits(1, sizeof(typename F::Staging));

  static Writes writes(const Args& args) { return {args.ct}; }

  static PQ_DEVICE void run(const Args& args) {
    Products::for_each(
        args.count, traits.shared_per_warp, [&](const Products& products, size_t index) {
          const auto m = R::load(hw::item<int8_t>(args.m, index));
          const auto mask = products.template multiply<Operands::full_by_small>(
              [&] { return F::unpack_sum_zero(args.pk, index); },
              R::load(hw::item<int8_t>(args.r, index)));
          F::pack(map(mask, F::lift(m), [](uint32_t x, uint32_t y) { return x + y; }), args.ct,
                  index);
        });
  }
};

struct DecryptArgs {
  size_t count;
  Items sk;
  Items ct;
  Items message;
  Items status;
};

/// What decryption does between its three products.
template <class Method>
struct DecryptionSteps : Arithmetic<Method> {
  using F = Arithmetic<Method>;
  using R = F::R;
  using Poly = F::Poly;
  static constexpr int q = R::q;
  static constexpr int weight = F::params.weight();

  static PQ_DEVICE int32_t centred(int32_t x) { return ((x & (q - 1)) ^ q / 2) - q / 2; }

  /// From m / f, modulo 3, times 1 / f.
  static PQ_DEVICE Poly message(const Poly& product) {
    const Poly reduced = F::modulo_phi(product);
    return R::make([&](unsigned slot) { return ternary_of(reduced[slot]); });
  }

  static PQ_DEVICE Poly mask(const Poly& c, const Poly& m) {
    return map(c, F::lift(m), [](int32_t x, int32_t y) { return x - y; });
  }

  /// From m, and the mask times 1 / h. The verdict is secret, and only makes a mask.
  static PQ_DEVICE void finish(const DecryptArgs& args, size_t index, const Poly& m,
                               const Poly& product) {
    constexpr unsigned used_bits = ((R::n - 1) * F::q_bits - 1) % 8 + 1;
    const Poly reduced = F::modulo_phi(product);
    const Poly r = R::make([&](unsigned slot) { return centred(reduced[slot]); });
    uint32_t faults = hw::item<uint8_t>(args.ct, index)[F::packed_bytes - 1] >> used_bits;
    PQ_UNROLL
    for (const int32_t x : r) {
      faults |= x * x >> 1;
    }
    if constexpr (!F::params.is_hrss) {
      // The low half counts what is not zero, and the high half sums it.
      faults |= warp_sum(map(m, [](int32_t x) { return x * (x + 65536); })) ^ weight;
    }
    const Verdict verdict = Verdict::of_warp(faults);
    const auto unless_rejected = [verdict](int32_t x) -> int32_t { return verdict.select(x, 0); };
    F::pack_ternary(map(r, unless_rejected), args.message, index);
    F::pack_ternary(map(m, unless_rejected), args.message.from(F::ternary_bytes), index);
    *hw::item<uint8_t>(args.status, index) = verdict.bit();
  }
};

template <class Method>
struct Decrypt : DecryptionSteps<Method> {
  using F = DecryptionSteps<Method>;
  using Poly = F::Poly;
  using Args = DecryptArgs;
  using Products = ring::KeyProducts<Method, Operands::small_by_full, Operands::ternary_by_digits,
                                     Operands::full_by_full>;
  static constexpr KernelTraits traits = Products::traits(3, sizeof(typename F::Staging));

  static Writes writes(const Args& args) { return {args.message, args.status}; }

  static PQ_DEVICE void run(const Args& args) {
    Products::for_each(
        args.count, traits.shared_per_warp, [&](const Products& products, size_t index) {
          const auto f = [&] { return F::unpack_ternary(args.sk, index); };
          const auto f_inverse = [&] {
            return F::unpack_ternary(args.sk.from(F::ternary_bytes), index);
          };
          const auto h_inverse = [&] { return F::unpack(args.sk.from(F::sk_h_offset), index); };
          hw::prefetched_item<F::sk_h_offset + F::packed_bytes>(args.sk, index);
          const Poly c = F::unpack_sum_zero(args.ct, index);
          const Poly a = map(products.template multiply<Operands::small_by_full>(f, c),
                             [](int32_t x) { return digit_of(F::centred(x)); });
          const Poly m =
              F::message(products.template multiply<Operands::ternary_by_digits>(f_inverse, a));
          F::finish(args, index, m,
                    products.template multiply<Operands::full_by_full>(h_inverse, F::mask(c, m)));
        });
  }
};

}  // namespace pqbench::PQ_TARGET::ntru
