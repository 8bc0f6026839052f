// NTRU's key generation (specification, sections 1.9 and 1.11.1), with both inversions made of
// products alone. One warp holds an item.
#pragma once

#include <bit>

#include "schemes/ntru/gpu/encryption.hpp"

namespace pqbench::PQ_TARGET::ntru {

struct KeygenArgs {
  size_t count;
  Items f;
  Items g;
  Items z;
  Items pk;
  Items sk;  ///< Already starts with f.
};

/// How to reach n - 1 from 1 by doubling and adding one, with n - 2 the last but one.
struct AdditionChain {
  unsigned length = 0;
  uint32_t doublings = 0;  ///< Bit i is set if step i doubles.

  constexpr explicit AdditionChain(unsigned n) {
    for (int bit = static_cast<int>(std::bit_width(n - 2)) - 2; bit >= 0; --bit) {
      doublings |= 1U << length;
      length += 1 + ((n - 2) >> bit & 1);
    }
    ++length;
  }
};

template <class Method>
struct Keygen : Arithmetic<Method> {
  using F = Arithmetic<Method>;
  using R = F::R;
  using Poly = F::Poly;
  using Args = KeygenArgs;
  static constexpr KernelTraits traits =
      ring::product_traits<Method>(4, sizeof(typename F::Staging));

  template <int p>
  static PQ_DEVICE Poly residues(const Poly& poly) {
    return map(poly, [](int32_t x) { return p == 2 ? x & 1 : digit_of(x); });
  }

  /// The inverse modulo p and Phi, by Itoh and Tsujii's method. With b(j) the product of a^(p^i)
  /// for i < j, b(j + k) = b(j)^(p^k) b(k), and that power only moves coefficient i to i p^k. b(n -
  /// 1) is a's norm, 1 or -1, and its last factor is a itself.
  template <int p>
  static PQ_DEVICE Poly invert(const Poly& a) {
    constexpr AdditionChain chain(R::n);
    Poly b = a;
    Poly raised;
    unsigned p_to_the_j = p;
    PQ_UNROLL_BY(1)
    for (unsigned step = 0; step < chain.length; ++step) {
      const bool doubles = (chain.doublings >> step & 1) != 0;
      const unsigned stride = doubles ? p_to_the_j : p;
      raised = F::permute(b, [stride](unsigned i) { return i * stride % R::n; });
      // The sums are at most 4n.
      b = residues<p>(Method::narrow(
          raised, map(b, a, [doubles](int32_t x, int32_t y) { return doubles ? x : y; })));
      p_to_the_j = p_to_the_j * stride % R::n;
    }
    const int32_t norm = from_lane(F::modulo_phi(b)[0], 0);
    return residues<p>(map(F::modulo_phi(raised), [norm](int32_t x) { return norm * x; }));
  }

  /// The inverse modulo 2^16 and Phi, by Newton's steps. Even the last needs only a byte of v.
  static PQ_DEVICE Poly invert_modulo_q(const Poly& a) {
    Poly v = invert<2>(residues<2>(a));
    Poly factor = a;
    PQ_UNROLL_BY(1)
    for (unsigned product = 0; product < 8; ++product) {
      const Poly result = Method::wide(factor, v);
      if (product % 2 == 0) {
        factor =
            R::make([&](unsigned slot) { return (index_of(slot) == 0 ? 2U : 0U) - result[slot]; });
      } else {
        factor = a;
        v = map(result, [product](int32_t x) { return product < 7 ? static_cast<int8_t>(x) : x; });
      }
    }
    return v;
  }

  /// 3g, or 3(x - 1)g.
  static PQ_DEVICE Poly load_scaled_g(const Args& args, size_t index) {
    Poly g = R::load(hw::item<int8_t>(args.g, index));
    if constexpr (F::params.is_hrss) {
      g = map(F::times_x(g), g, [](int32_t x, int32_t y) { return x - y; });
    }
    return map(g, [](int32_t x) { return 3 * x; });
  }

  static Writes writes(const Args& args) { return {args.pk, args.sk}; }

  static PQ_DEVICE void run(const Args& args) {
    hw::for_each_by_warp(args.count, [&](size_t index) {
      const auto load_f = [&] { return R::load(hw::item<int8_t>(args.f, index)); };
      F::pack_ternary(
          map(invert<3>(residues<3>(load_f())), [](int32_t x) { return ternary_of(x); }),
          args.sk.from(F::ternary_bytes), index);
      const Poly v = invert_modulo_q(Method::wide(load_scaled_g(args, index), load_f()));

      // h = v g g, and its inverse is v f f.
      PQ_UNROLL_BY(1)
      for (unsigned is_inverse = 0; is_inverse < 2; ++is_inverse) {
        const Poly small = is_inverse != 0 ? load_f() : load_scaled_g(args, index);
        Poly key = v;
        PQ_UNROLL_BY(1)
        for (unsigned power = 0; power < 2; ++power) {
          key = Method::wide(key, small);
        }
        F::pack(is_inverse != 0 ? F::modulo_phi(key) : key,
                is_inverse != 0 ? args.sk.from(F::sk_h_offset) : args.pk, index);
      }
      hw::item<uint8_t>(args.sk.from(F::sk_h_offset + F::packed_bytes), index)[hw::lane()] =
          hw::item<uint8_t>(args.z, index)[hw::lane()];
    });
  }
};

}  // namespace pqbench::PQ_TARGET::ntru
