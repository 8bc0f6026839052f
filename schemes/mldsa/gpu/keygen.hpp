// Key generation's arithmetic (FIPS 204, algorithm 6), a warp to an item.
#pragma once

#include "schemes/mldsa/gpu/product.hpp"
#include "schemes/mldsa/gpu/rounding.hpp"

namespace pqbench::PQ_TARGET::mldsa {

template <Params params, NttMethod Ntt>
struct GenerateKeys {
  using Plain = PlainPoly<typename Ntt::Plain>;

  struct Shared {
    Workbench bench;
    std::array<Parked, params.l> s1;
  };

  static constexpr KernelTraits traits = arithmetic_traits<Ntt, Shared>;
  using Args = KeygenArgs;

  static Writes writes(const Args& args) { return {args.pk, args.sk}; }

  static PQ_DEVICE void run(const Args& args) {
    auto& shared = hw::warp_shared<Shared>();
    Workbench& bench = shared.bench;
    hw::for_each_by_warp(args.count, [&](size_t index) {
      auto* pk = hw::item<std::byte>(args.pk, index);
      auto* sk = hw::item<std::byte>(args.sk, index);
      hw::prefetched_item<(params.l + params.k) * Reserve().secret>(args.secrets.output, index);
      copy_seeds(hw::item<std::byte>(args.seeds, index), pk, sk);

      // Reading the secrets back from the key leaves one copy of the sampler's code.
      constexpr unsigned s_bits = params.s_bits();
      const auto secret = [&](unsigned i) { return unpack_secret<params, Plain>(sk, i); };
      PQ_UNROLL_BY(1)
      for (unsigned i = 0; i < params.l + params.k; ++i) {
        sample<SmallRule<params.eta>>(bench, args.secrets, index, i)
            .template pack<s_bits>(sk + Params::sk_s_offset + i * packed_bytes(s_bits));
      }
      hw::sync_warp();

      const MatrixProduct<params, Ntt> as1(Matrix::of(args.matrix, index, params), bench,
                                           shared.s1.data(), secret);
      PQ_UNROLL_BY(1)
      for (unsigned row = 0; row < params.k; ++row) {
        const auto product = as1.row(row, args.matrix, index).reduced();
        const Plain t = map(InverseOfProducts<Ntt>(bench.exchange)(product), secret(params.l + row),
                            [](int32_t x, int32_t s2) { return canonical(x + s2); });
        bench.staging.put(map(t, [](int32_t x) { return split_key(x).high; }))
            .template pack<t1_bits>(pk + seed_bytes + row * packed_bytes(t1_bits));
        bench.staging.put(map(t, [](int32_t x) { return (1 << (t0_bits - 1)) - split_key(x).low; }))
            .template pack<t0_bits>(sk + params.sk_t0_offset() + row * packed_bytes(t0_bits));
      }
    });
  }

  static PQ_DEVICE void copy_seeds(const std::byte* seeds, std::byte* pk, std::byte* sk) {
    static_assert(seed_bytes == warp_size);
    const unsigned lane = hw::lane();
    pk[lane] = sk[lane] = seeds[lane];
    sk[Params::sk_key_offset + lane] = seeds[seed_bytes + hash_bytes + lane];
  }
};

}  // namespace pqbench::PQ_TARGET::mldsa
