// The arithmetic of K-PKE (FIPS 203, algorithms 13 to 15), by any NTT method. One warp holds an
// item, 8 coefficients of each polynomial to a lane, from the sampled bytes to the packed output.
#pragma once

#include "kernels/kyber/codec.hpp"
#include "kernels/kyber/products.hpp"
#include "schemes/mlkem/stages.hpp"

namespace pqbench::PQ_TARGET::kyber {

template <class Ntt, class Structure, unsigned k>
struct ItemKernel {
  static constexpr mlkem::Sizes sizes = mlkem::sizes_for(k);
  static constexpr unsigned eta1 = sizes.eta1;
  static constexpr unsigned eta2 = mlkem::Sizes::eta2;
  static constexpr unsigned du = sizes.du;
  static constexpr unsigned dv = sizes.dv;
  static constexpr unsigned seed_words = mlkem::seed_bytes / 4;
  static constexpr unsigned vector_words = k * encoded_words(12);

  using Plain = Ntt::Plain;
  using Transformed = Ntt::Transformed;
  using Product = VectorProduct<Structure, Transformed, k>;

  static constexpr KernelTraits traits = ntt_traits<Ntt>(
      {.default_block = 128, .max_block = 512, .shared_per_warp = sizeof(Staging), .passes = 4});

  template <Direction direction, Input input, size_t count>
  static PQ_DEVICE Polys<count> transform(Polys<count> polys) {
    typename Ntt::template Transform<direction, input>{}(polys);
    return polys;
  }

  /// The NTT of k noise polynomials of width eta1.
  static PQ_DEVICE Polys<k> transformed_noise(const uint32_t* words) {
    return transform<Direction::forward, Input::bytes>(make_polys<k>(
        [&](unsigned j) { return sample_cbd<eta1, Plain>(words + j * encoded_words(2 * eta1)); }));
  }

  /// The inner product with k polynomials of d bits a coefficient.
  template <unsigned d>
  static PQ_DEVICE Poly dot(const Product& vector, const uint32_t* row) {
    return vector.dot(
        [&](unsigned j) { return decode<d, Transformed>(row + j * encoded_words(d)); });
  }

  static PQ_DEVICE Poly matrix_row_dot(const Product& vector, const uint32_t* matrix, unsigned i) {
    return dot<16>(vector, matrix + i * k * encoded_words(16));
  }

  template <unsigned d, class Layout, class Put>
  static PQ_DEVICE void encode(const Poly& poly, unsigned first_word, Put put) {
    kyber::encode<d, Layout>(poly, hw::warp_shared<Staging>(Ntt::shared_bytes),
                             [&](unsigned i, uint32_t word) { put(first_word + i, word); });
  }

  template <unsigned d>
  static PQ_DEVICE Poly decompressed(const uint32_t* words) {
    return map(decode<d, Plain>(words), [](int32_t y) { return decompress<d>(y); });
  }

  static PQ_DEVICE const uint32_t* prefetched_matrix(Items matrices, size_t index) {
    return hw::prefetched_item<k * k * encoded_words(16) * 4>(matrices, index);
  }
};

template <class Ntt, class Structure, unsigned k>
struct Keygen : ItemKernel<Ntt, Structure, k> {
  using Base = ItemKernel<Ntt, Structure, k>;
  using Args = KeygenArgs;

  static PQ_DEVICE void run(const Args& args) {
    using Layout = Base::Transformed;
    constexpr unsigned vector_words = Base::vector_words;
    constexpr unsigned seed_words = Base::seed_words;
    const bool is_kem = args.z.base != nullptr;
    hw::for_each_by_warp(args.count, [&](size_t index) {
      const uint32_t* matrix = Base::prefetched_matrix(args.matrix, index);
      const auto* noise = hw::item<uint32_t>(args.noise, index);
      auto* pk = hw::item<uint32_t>(args.pk, index);
      auto* sk = hw::item<uint32_t>(args.sk, index);
      uint32_t* pk_copy = sk + vector_words;

      const Polys<k> s = Base::transformed_noise(noise);
      const Polys<k> e = Base::transformed_noise(noise + k * encoded_words(2 * Base::eta1));
      const typename Base::Product product(s);
      PQ_UNROLL
      for (unsigned i = 0; i < k; ++i) {
        const Poly t = map(Base::matrix_row_dot(product, matrix, i), e[i],
                           [](int32_t a, int32_t b) { return canonical(a + b); });
        Base::template encode<12, Layout>(t, i * encoded_words(12),
                                          [&](unsigned at, uint32_t word) {
                                            pk[at] = word;
                                            if (is_kem) {
                                              pk_copy[at] = word;
                                            }
                                          });
        Base::template encode<12, Layout>(reduced<Ntt>(s[i]), i * encoded_words(12),
                                          [&](unsigned at, uint32_t word) { sk[at] = word; });
      }

      const unsigned lane = hw::lane();
      if (is_kem && lane < seed_words) {
        pk_copy[vector_words + lane] = pk[vector_words + lane];
        pk_copy[vector_words + 2 * seed_words + lane] = hw::item<uint32_t>(args.z, index)[lane];
      }
    });
  }
};

template <class Ntt, class Structure, unsigned k>
struct Encryption : ItemKernel<Ntt, Structure, k> {
  using Base = ItemKernel<Ntt, Structure, k>;
  using Args = EncryptArgs;

  /// Calls `put(i, word)` for each word of the ciphertext, after `inspect(poly)` for each of the
  /// key.
  template <class Inspect, class Put>
  static PQ_DEVICE void encrypt(const Args& args, size_t index, Inspect inspect, Put put) {
    using Plain = Base::Plain;
    constexpr unsigned du = Base::du;
    constexpr unsigned dv = Base::dv;
    const uint32_t* matrix = Base::prefetched_matrix(args.matrix, index);
    const uint32_t* pk = hw::prefetched_item<Base::vector_words * 4>(args.pk, index);
    const auto* noise = hw::item<uint32_t>(args.noise, index);
    const auto error = [&](unsigned i) {
      return sample_cbd<Base::eta2, Plain>(noise + k * encoded_words(2 * Base::eta1) +
                                           i * encoded_words(2 * Base::eta2));
    };

    const typename Base::Product y(Base::transformed_noise(noise));
    const auto key_entry = [&](unsigned j) {
      const Poly t = decode<12, typename Base::Transformed>(pk + j * encoded_words(12));
      inspect(t, j == k - 1);
      return t;
    };
    const auto products = Base::template transform<Direction::inverse, Input::residues>(
        make_polys<k + 1>([&](unsigned i) {
          return i < k ? Base::matrix_row_dot(y, matrix, i) : y.dot(key_entry);
        }));

    PQ_UNROLL
    for (unsigned i = 0; i < k; ++i) {
      const Poly u =
          map(products[i], error(i), [](int32_t a, int32_t e) { return compress<du>(a + e); });
      Base::template encode<du, Plain>(u, i * encoded_words(du), put);
    }
    const Poly mu = Base::template decompressed<1>(hw::item<uint32_t>(args.m, index));
    const Poly v = map(map(products[k], error(k), [](int32_t a, int32_t e) { return a + e; }), mu,
                       [](int32_t a, int32_t m) { return compress<dv>(a + m); });
    Base::template encode<dv, Plain>(v, k * encoded_words(du), put);
  }
};

/// Encrypts, and makes the modulus check (section 7.2) on the way. The key is public.
template <class Ntt, class Structure, unsigned k>
struct Encrypt : Encryption<Ntt, Structure, k> {
  static PQ_DEVICE void run(const EncryptArgs& args) {
    const bool checks = args.status.base != nullptr;
    hw::for_each_by_warp(args.count, [&](size_t index) {
      auto* ct = hw::item<uint32_t>(args.ct, index);
      int32_t largest = 0;
      bool refused = false;
      Encrypt::encrypt(
          args, index,
          [&](const Poly& t, bool is_last) {
            PQ_UNROLL
            for (const int32_t coefficient : t) {
              largest = coefficient > largest ? coefficient : largest;
            }
            refused = is_last && hw::any(checks && largest >= q);
          },
          [&](unsigned at, uint32_t word) { ct[at] = refused ? 0 : word; });
      if (checks && hw::lane() == 0) {
        *hw::item<uint8_t>(args.status, index) = refused ? 1 : 0;
      }
      if (refused && hw::lane() < Encrypt::seed_words) {
        hw::item<uint32_t>(args.key, index)[hw::lane()] = 0;
      }
    });
  }
};

/// Encrypts again and compares, for implicit rejection. The verdict is secret: it only makes a
/// mask.
template <class Ntt, class Structure, unsigned k>
struct Reencrypt : Encryption<Ntt, Structure, k> {
  static PQ_DEVICE void run(const EncryptArgs& args) {
    hw::for_each_by_warp(args.count, [&](size_t index) {
      const uint32_t* ct = hw::prefetched_item<mlkem::sizes_for(k).ct_bytes()>(args.ct, index);
      uint32_t difference = 0;
      Reencrypt::encrypt(
          args, index, [](const Poly& /*t*/, bool /*is_last*/) {},
          [&](unsigned at, uint32_t word) { difference |= word ^ hw::load(ct + at); });
      const uint32_t rejected = 0U - static_cast<uint32_t>(hw::any(difference != 0));
      const unsigned lane = hw::lane();
      if (lane < Reencrypt::seed_words) {
        uint32_t& key = hw::item<uint32_t>(args.key, index)[lane];
        key = (key & ~rejected) | (hw::item<uint32_t>(args.rejection, index)[lane] & rejected);
      }
    });
  }
};

template <class Ntt, class Structure, unsigned k>
struct Decrypt : ItemKernel<Ntt, Structure, k> {
  using Base = ItemKernel<Ntt, Structure, k>;
  using Args = DecryptArgs;

  static PQ_DEVICE void run(const Args& args) {
    constexpr unsigned du = Base::du;
    hw::for_each_by_warp(args.count, [&](size_t index) {
      const uint32_t* sk = hw::prefetched_item<Base::vector_words * 4>(args.sk, index);
      const auto* ct = hw::item<uint32_t>(args.ct, index);
      auto* m = hw::item<uint32_t>(args.m, index);

      const typename Base::Product u(Base::template transform<Direction::forward, Input::residues>(
          make_polys<k>([&](unsigned j) {
            return Base::template decompressed<du>(ct + j * encoded_words(du));
          })));
      const auto product = Base::template transform<Direction::inverse, Input::residues>(
          Polys<1>{Base::template dot<12>(u, sk)});
      const Poly w = map(Base::template decompressed<Base::dv>(ct + k * encoded_words(du)),
                         product[0], [](int32_t v, int32_t a) { return compress<1>(v - a); });
      Base::template encode<1, typename Base::Plain>(
          w, 0, [&](unsigned at, uint32_t word) { m[at] = word; });
    });
  }
};

}  // namespace pqbench::PQ_TARGET::kyber
