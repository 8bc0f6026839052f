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

  static constexpr KernelTraits traits_holding(unsigned polys) {
    return ring::product_traits<Method>(polys, sizeof(typename F::Staging));
  }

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
  Items stored;  ///< r h, for a method that stores it.
};

template <class Method>
struct Encrypt : Arithmetic<Method> {
  using F = Arithmetic<Method>;
  using R = F::R;
  using Args = EncryptArgs;
  static constexpr KernelTraits traits = F::traits_holding(1);

  static Writes writes(const Args& args) { return {args.ct}; }

  static PQ_DEVICE void run(const Args& args) {
    hw::for_each_by_warp(args.count, [&](size_t index) {
      const auto m = R::load(hw::item<int8_t>(args.m, index));
      typename R::Poly mask;
      if constexpr (ring::is_stored<Method>) {
        mask = R::load(hw::item<uint16_t>(args.stored, index));
      } else {
        const auto r = R::load(hw::item<int8_t>(args.r, index));
        mask = Method::wide(F::unpack_sum_zero(args.pk, index), r);
      }
      F::pack(map(mask, F::lift(m), [](uint32_t x, uint32_t y) { return x + y; }), args.ct, index);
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
  static constexpr KernelTraits traits = F::traits_holding(3);

  static Writes writes(const Args& args) { return {args.message, args.status}; }

  static PQ_DEVICE void run(const Args& args) {
    hw::for_each_by_warp(args.count, [&](size_t index) {
      hw::prefetched_item<F::sk_h_offset + F::packed_bytes>(args.sk, index);
      const Poly c = F::unpack_sum_zero(args.ct, index);
      const Poly a = map(Method::wide(c, F::unpack_ternary(args.sk, index)),
                         [](int32_t x) { return digit_of(F::centred(x)); });
      const Poly m =
          F::message(Method::narrow(a, F::unpack_ternary(args.sk.from(F::ternary_bytes), index)));
      const Poly h_inverse = F::unpack(args.sk.from(F::sk_h_offset), index);
      F::finish(args, index, m, Method::full(F::mask(c, m), h_inverse));
    });
  }
};

/// TensorTRU's products are stages of their own. These come before and between them.
enum class Step : uint8_t { unpack_sum_zero, unpack_secret_key, reduce, unmask, finish };

struct StepArgs {
  size_t count;
  Step step;
  DecryptArgs strings;  ///< Its ct is h, for encryption.
  /// Padded arrays: the last product, and the operands of the next. The secret key has two small.
  Items product;
  Items full;
  Items small;
};

template <unsigned n>
struct BetweenProducts : DecryptionSteps<ring::Stored<Ring<n>>> {
  using F = DecryptionSteps<ring::Stored<Ring<n>>>;
  using R = F::R;
  using Args = StepArgs;
  static constexpr KernelTraits traits = F::traits_holding(0);

  static Writes writes(const Args& args) {
    return args.step == Step::finish ? Writes{args.strings.message, args.strings.status}
                                     : Writes{args.full, args.small};
  }

  static PQ_DEVICE void run(const Args& args) {
    hw::for_each_by_warp(args.count, [&](size_t index) {
      const auto product = [&] { return R::load(hw::item<int16_t>(args.product, index)); };
      auto* full = hw::item<uint16_t>(args.full, index);
      auto* small = hw::item<int8_t>(args.small, index);
      switch (args.step) {
        case Step::unpack_sum_zero:
          return R::store(F::unpack_sum_zero(args.strings.ct, index), full);
        case Step::unpack_secret_key:
          PQ_UNROLL_BY(1)
          for (unsigned i = 0; i < 2; ++i) {
            R::store(F::unpack_ternary(args.strings.sk.from(i * F::ternary_bytes), index),
                     small + i * R::padded);
          }
          return R::store(F::unpack(args.strings.sk.from(F::sk_h_offset), index), full);
        case Step::reduce:
          return R::store(map(product(), [](int32_t x) { return ternary_of(F::centred(x)); }),
                          small);
        case Step::unmask: {
          const auto m = F::message(product());
          R::store(m, small);
          return R::store(F::mask(R::load(full), m), full);
        }
        case Step::finish:
          return F::finish(args.strings, index, R::load(small), product());
      }
    });
  }
};

}  // namespace pqbench::PQ_TARGET::ntru
