// Verification's arithmetic (FIPS 204, algorithm 8), a warp to an item. A bad signature takes the
// same steps as a good one.
#pragma once

#include "schemes/mldsa/gpu/hints.hpp"
#include "schemes/mldsa/gpu/product.hpp"
#include "schemes/mldsa/gpu/rounding.hpp"

namespace pqbench::PQ_TARGET::mldsa {

/// The NTT of -2^13 * t1.
template <NttMethod Ntt>
PQ_DEVICE auto transform_t1(const std::byte* pk, unsigned row, ntt::Exchange& exchange) {
  const auto t1 = unpack_fields<t1_bits, PlainPoly<typename Ntt::Plain>>(
      pk + seed_bytes + row * packed_bytes(t1_bits));
  return Forward<Ntt>(exchange)(map(t1, [](int32_t x) { return -(x << t0_bits); }));
}

/// For a key that the batch shares, a warp to each row.
template <Params params, NttMethod Ntt>
struct PrepareVerifying {
  static constexpr KernelTraits traits = arithmetic_traits<Ntt, ntt::Exchange>;
  using Args = VerifyingKeyArgs;

  static Writes writes(const Args& args) { return {args.transformed}; }

  static PQ_DEVICE void run(const Args& args) {
    auto& exchange = hw::warp_shared<ntt::Exchange>();
    hw::for_each_by_warp(args.count * params.k, [&](size_t place) {
      const size_t index = place / params.k;
      const unsigned row = place % params.k;
      store_words(transform_t1<Ntt>(hw::item<std::byte>(args.pk, index), row, exchange),
                  hw::item<std::byte>(args.transformed, index) + row * poly_bytes);
    });
  }
};

/// Makes the w1 that the signature commits to, if it is good.
template <Params params, NttMethod Ntt>
struct RecoverCommitment {
  using Plain = PlainPoly<typename Ntt::Plain>;
  using Transformed = NttPoly<typename Ntt::Transformed>;
  using Product = MatrixProduct<params, Ntt>;

  struct Shared {
    Workbench bench;
    std::array<Parked, params.l> z;
    HintTable<params> hints;
    Parked c;
  };

  static constexpr KernelTraits traits = arithmetic_traits<Ntt, Shared>;
  using Args = VerifyArgs;

  static Writes writes(const Args& args) { return {args.w1, args.faults}; }

  static PQ_DEVICE void run(const Args& args) {
    hw::for_each_by_warp(args.count, [&](size_t index) { recover(args, index); });
  }

  static PQ_DEVICE void recover(const Args& args, size_t index) {
    auto& [bench, z, hints, c] = hw::warp_shared<Shared>();
    const auto* signature = hw::item<std::byte>(args.signature, index);
    hw::prefetched_item<params.signature_bytes()>(args.signature, index);
    hw::prefetched_item<params.pk_bytes()>(args.pk, index);

    const Squeezed stream{hw::item<std::byte>(args.challenge.items, index),
                          static_cast<unsigned>(args.challenge.bytes)};
    const auto challenge = sample_challenge<params, Plain>(bench, stream, signature);
    const bool has_good_hints =
        hints.read(reinterpret_cast<const uint8_t*>(signature + params.hint_offset()));
    c.put(Forward<Ntt>(bench.exchange)(challenge));
    int32_t room = 0;
    const Product az(Matrix::of(args.matrix, index, params), bench, z.data(), [&](unsigned i) {
      constexpr unsigned bits = params.z_bits();
      const Plain poly = taken_from(
          params.gamma1,
          unpack_fields<bits, Plain>(signature + params.commitment_bytes + i * packed_bytes(bits)));
      PQ_UNROLL
      for (const int32_t x : poly.slots) {
        room |= room_below(params.gamma1 - params.beta(), x);
      }
      return poly;
    });
    if (const bool is_bad = hw::any(!has_good_hints || room < 0); hw::lane() == 0) {
      *hw::item<uint8_t>(args.faults, index) = is_bad ? 1 : 0;
    }

    PQ_UNROLL_BY(1)
    for (unsigned row = 0; row < params.k; ++row) {
      const Transformed t1 =
          args.transformed.base != nullptr
              ? load_words<Transformed>(hw::item<std::byte>(args.transformed, index) +
                                        row * poly_bytes)
              : transform_t1<Ntt>(hw::item<std::byte>(args.pk, index), row, bench.exchange);
      ProductSum<Transformed> sum = az.row(row, args.matrix, index);
      const Transformed product = sum.add(c.template get<Transformed>(), t1).reduced();
      const Plain w1 =
          map(InverseOfProducts<Ntt>(bench.exchange)(product), hints.template row<Plain>(row),
              [](int32_t x, int32_t hint) { return use_hint<params.gamma2>(canonical(x), hint); });
      constexpr unsigned bits = params.w1_bits();
      bench.staging.put(w1).template pack<bits>(hw::item<std::byte>(args.w1, index) +
                                                row * packed_bytes(bits));
    }
  }
};

}  // namespace pqbench::PQ_TARGET::mldsa
