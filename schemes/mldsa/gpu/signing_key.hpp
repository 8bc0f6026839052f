// What all the attempts to sign under a key have in common, done once.
//
// Both c * s1 and c * s2 are small, so s1 + 2^11 * s2 goes through the NTT as one polynomial, and
// one inverse gives both products.
#pragma once

#include "schemes/mldsa/gpu/product.hpp"

namespace pqbench::PQ_TARGET::mldsa {

inline constexpr unsigned s2_shift = 11;

/// Transforms the secrets into a `Matrix` of one column: k polynomials of s1 and s2, then k of t0.
/// It also samples A in place, where a stream has skips. A warp takes each row.
template <Params params, NttMethod Ntt>
struct PrepareSigning {
  static constexpr KernelTraits traits = arithmetic_traits<Ntt, Workbench>;
  using Args = SigningKeyArgs;
  using Plain = PlainPoly<typename Ntt::Plain>;

  // The products stay apart even for a malformed key, whose fields may hold any value.
  static_assert(params.tau * ((1 << params.s_bits()) - 1 - params.eta) < 1 << (s2_shift - 1));

  static Writes writes(const Args& args) { return {args.secrets, args.matrix.output, args.drawn}; }

  static PQ_DEVICE void run(const Args& args) {
    auto& bench = hw::warp_shared<Workbench>();
    if (hw::grid_thread() == 0) {
      *hw::item<uint32_t>(args.drawn, 0) = 0;
    }
    hw::for_each_by_warp(args.count * params.k, [&](size_t place) {
      const size_t index = place / params.k;
      const unsigned row = place % params.k;
      const Matrix matrix = Matrix::of(args.matrix, index, params);
      matrix.prefetch(row);
      transform_secrets(args, index, row, bench);
      for_each_stream<NttPoly<Runs<4>>, params.l>(
          matrix, row, [](unsigned /*column*/, const auto& /*entry*/) {},
          [&](unsigned column) {
            const unsigned stream = row * params.l + column;
            sample<UniformRule>(bench, args.matrix, index, stream)
                .template pack<UniformRule::bits>(args.matrix.of(index, stream));
          });
    });
  }

  static PQ_DEVICE void transform_secrets(const Args& args, size_t index, unsigned row,
                                          Workbench& bench) {
    const auto* sk = hw::item<std::byte>(args.sk, index);
    const auto secret = [&](unsigned i) { return unpack_secret<params, Plain>(sk, i); };
    const Plain both = map(row < params.l ? secret(row) : Plain{}, secret(params.l + row),
                           [](int32_t s1, int32_t s2) { return s1 + s2 * (1 << s2_shift); });
    const Plain t0 = taken_from(
        1 << (t0_bits - 1),
        unpack_fields<t0_bits, Plain>(sk + params.sk_t0_offset() + row * packed_bytes(t0_bits)));

    const Forward<Ntt> forward(bench.exchange);
    const auto store = [&](const Plain& poly, unsigned place) {
      bench.staging.put(map(forward(poly), [](int32_t x) { return canonical(x); }))
          .template pack<UniformRule::bits>(hw::item<std::byte>(args.secrets, index) +
                                            place * entry_bytes);
    };
    store(both, row);
    store(t0, params.k + row);
  }
};

}  // namespace pqbench::PQ_TARGET::mldsa
