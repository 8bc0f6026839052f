// The arithmetic of K-PKE (FIPS 203, algorithms 13 to 15), by any NTT method and product structure.
// One warp holds an item, 8 coefficients of each polynomial to a lane, from the sampled bytes to
// the packed output.
#pragma once

#include <functional>

#include "kernels/codec/polynomials.hpp"
#include "kernels/codec/select.hpp"
#include "kernels/product/ntt_domain.hpp"
#include "schemes/mlkem/gpu/stages.hpp"

namespace pqbench::PQ_TARGET::mlkem {

template <NttMethod Ntt, structure::ProductStructure Structure, unsigned k>
class Pke {
  using Plain = PlainPoly<typename Ntt::Plain>;
  using Transformed = NttPoly<typename Ntt::Transformed>;
  using Product = VectorProduct<Structure, typename Ntt::Transformed, k>;

  /// A block of 512 leaves a thread 128 registers. That is too few beside a large prepared vector,
  /// or for the rows of the largest matrix.
  static constexpr unsigned row_block = Product::registers > 48 ? 256 : 512;
  static constexpr unsigned matrix_block = k == 4 && row_block > 384 ? 384 : row_block;
  static constexpr KernelTraits row_traits =
      ntt_traits<Ntt>(128, row_block, /*passes=*/4, sizeof(Staging));
  static constexpr KernelTraits matrix_traits =
      ntt_traits<Ntt>(128, matrix_block, /*passes=*/4, sizeof(Staging));

 public:
  struct Keygen {
    static constexpr KernelTraits traits = matrix_traits;
    using Args = KeygenArgs;

    static Writes writes(const Args& args) { return {args.pk, args.sk}; }

    static PQ_DEVICE void run(const Args& args) {
      hw::for_each_in_step(args.count, [&](size_t index) { generate_keys(args, index); });
    }
  };

  /// Encrypts, and makes the modulus check (section 7.2) on the way. The key is public.
  struct Encrypt {
    static constexpr KernelTraits traits = matrix_traits;
    using Args = EncryptArgs;

    static Writes writes(const Args& args) { return {args.ct, args.status, args.key}; }

    static PQ_DEVICE void run(const Args& args) {
      const bool checks = args.status.base != nullptr;
      hw::for_each_in_step(args.count, [&](size_t index) {
        auto* ct = hw::item<uint32_t>(args.ct, index);
        bool refused = false;
        encrypt(
            args, index, [&](int32_t largest) { refused = hw::any(checks && largest >= q); },
            [&](unsigned at, uint32_t word) { ct[at] = refused ? 0 : word; });
        if (checks && hw::lane() == 0) {
          *hw::item<uint8_t>(args.status, index) = refused ? 1 : 0;
        }
        if (refused && hw::lane() < seed_words) {
          hw::item<uint32_t>(args.key, index)[hw::lane()] = 0;
        }
      });
    }
  };

  /// Encrypts again and compares, for implicit rejection. The verdict is secret: it only makes a
  /// mask.
  struct Reencrypt {
    static constexpr KernelTraits traits = matrix_traits;
    using Args = EncryptArgs;

    static Writes writes(const Args& args) { return {args.key}; }

    static PQ_DEVICE void run(const Args& args) {
      hw::for_each_in_step(args.count, [&](size_t index) {
        const uint32_t* ct = hw::prefetched_item<sizes_for(k).ct_bytes()>(args.ct, index);
        uint32_t difference = 0;
        encrypt(
            args, index, [](int32_t /*largest*/) {},
            [&](unsigned at, uint32_t word) { difference |= word ^ hw::load(ct + at); });
        // The key is changed in place, so a spare warp would race with the item's own.
        reject_if_different(difference, hw::item<uint32_t>(args.key, index),
                            hw::item<uint32_t>(args.rejection, index),
                            hw::is_spare(index, args.count) ? 0 : seed_words);
      });
    }
  };

  struct Decrypt {
    static constexpr KernelTraits traits = row_traits;
    using Args = DecryptArgs;

    static Writes writes(const Args& args) { return {args.m}; }

    static PQ_DEVICE void run(const Args& args) {
      hw::for_each_in_step(args.count, [&](size_t index) { decrypt(args, index); });
    }
  };

 private:
  static constexpr unsigned eta1 = sizes_for(k).eta1;
  static constexpr unsigned eta2 = Sizes::eta2;
  static constexpr int32_t noise_bound = eta2;
  static constexpr unsigned du = sizes_for(k).du;
  static constexpr unsigned dv = sizes_for(k).dv;
  static constexpr unsigned seed_words = seed_bytes / 4;
  static constexpr unsigned vector_words = k * encoded_words(12);
  static constexpr unsigned row_words = k * encoded_words(16);

  using NoiseNtt = Transformer<Ntt, Direction::forward, Input::bytes>;
  using ForwardNtt = Transformer<Ntt, Direction::forward, Input::residues>;
  using InverseNtt = Transformer<Ntt, Direction::inverse, Input::residues>;

  static PQ_DEVICE void generate_keys(const KeygenArgs& args, size_t index) {
    const uint32_t* matrix = hw::prefetched_item<4 * k * row_words>(args.matrix, index);
    const uint32_t* noise = hw::prefetched_item<128 * k * eta1>(args.noise, index);
    if (const size_t next = index + hw::grid_threads() / warp_size; next < args.count) {
      hw::prefetched_item<128 * k * eta1>(args.noise, next);
    }
    auto* pk = hw::item<uint32_t>(args.pk, index);
    auto* sk = hw::item<uint32_t>(args.sk, index);
    uint32_t* pk_copy = sk + vector_words;
    const bool is_kem = args.z.base != nullptr;

    const NoiseNtt ntt{};
    const auto s = ntt(make_polys<k>([&](unsigned j) { return sample<eta1>(noise, j); }));
    PQ_UNROLL
    for (unsigned j = 0; j < k; ++j) {
      encode<12>(reduced<Ntt>(s[j]), j * encoded_words(12),
                 [&](unsigned at, uint32_t word) { sk[at] = word; });
    }
    const Product product(s);
    transform_each<k>(
        ntt, [&](unsigned i) { return sample<eta1>(noise, k + i); },
        [&](unsigned i, const Transformed& e) {
          const Transformed t = map(dot<16>(product, matrix + i * row_words), e,
                                    [](int32_t a, int32_t b) { return canonical(a + b); });
          encode<12>(t, i * encoded_words(12), [&](unsigned at, uint32_t word) {
            pk[at] = word;
            if (is_kem) {
              pk_copy[at] = word;
            }
          });
        });

    if (const unsigned lane = hw::lane(); is_kem && lane < seed_words) {
      pk_copy[vector_words + lane] = pk[vector_words + lane];
      pk_copy[vector_words + 2 * seed_words + lane] = hw::item<uint32_t>(args.z, index)[lane];
    }
  }

  /// Calls `inspect` with the largest of this lane's key coefficients, and then `put(i, word)` for
  /// each word of the ciphertext. So v, which needs the key, comes first.
  template <class Inspect, class Put>
  static PQ_DEVICE void encrypt(const EncryptArgs& args, size_t index, Inspect inspect, Put put) {
    const uint32_t* pk = hw::prefetched_item<4 * vector_words>(args.pk, index);
    const uint32_t* matrix = hw::prefetched_item<4 * k * row_words>(args.matrix, index);
    const uint32_t* noise =
        hw::prefetched_item<64 * (k * eta1 + (k + 1) * eta2)>(args.noise, index);
    const uint32_t* errors = noise + k * encoded_words(2 * eta1);
    const uint32_t* m = hw::prefetched_item<seed_bytes>(args.m, index);
    if (const size_t next = index + hw::grid_threads() / warp_size; next < args.count) {
      hw::prefetched_item<64 * (k * eta1 + (k + 1) * eta2)>(args.noise, next);
      hw::prefetched_item<4 * vector_words>(args.pk, next);
    }

    const auto y = make_polys<k>([&](unsigned j) { return sample<eta1>(noise, j); });
    const Product product(NoiseNtt{}(y));
    const auto multiply = [&](unsigned row) {
      return row == 0 ? dot_with_key(product, pk, inspect)
                      : dot<16>(product, matrix + (row - 1) * row_words);
    };
    transform_each<k + 1>(InverseNtt{}, multiply, [&](unsigned row, const Plain& exact) {
      const Plain noisy = map(exact, sample<eta2>(errors, row == 0 ? k : row - 1), std::plus<>());
      if (row == 0) {
        encode_compressed<dv, -noise_bound, q + half_q + noise_bound>(
            map(noisy, decompressed<1>(m, 0), std::plus<>()), k * encoded_words(du), put);
      } else {
        encode_compressed<du, -noise_bound, q - 1 + noise_bound>(
            noisy, (row - 1) * encoded_words(du), put);
      }
    });
  }

  static PQ_DEVICE void decrypt(const DecryptArgs& args, size_t index) {
    const uint32_t* sk = hw::prefetched_item<4 * vector_words>(args.sk, index);
    const auto* ct = hw::item<uint32_t>(args.ct, index);
    auto* m = hw::item<uint32_t>(args.m, index);

    const auto u = make_polys<k>([&](unsigned j) { return decompressed<du>(ct, j); });
    const std::array<Transformed, 1> product{dot<12>(Product(ForwardNtt{}(u)), sk)};
    const auto mask = InverseNtt{}(product);
    const Plain v = decompressed<dv>(ct + k * encoded_words(du), 0);
    encode_compressed<1, -q, q>(map(v, mask[0], std::minus<>()), 0,
                                [&](unsigned at, uint32_t word) { m[at] = word; });
  }

  /// Calls `use(i, transform(make(i)))` for each i in turn, which keeps few registers live. Only a
  /// method whose tiles hold many polynomials takes them all at once.
  template <unsigned count, class Transform, class Make, class Use>
  static PQ_DEVICE void transform_each(const Transform& transform, Make make, Use use) {
    constexpr unsigned step = Ntt::group > NttDefaults::group ? count : 1;
    PQ_UNROLL
    for (unsigned first = 0; first < count; first += step) {
      const auto polys = transform(make_polys<step>([&](unsigned i) { return make(first + i); }));
      PQ_UNROLL
      for (unsigned i = 0; i < step; ++i) {
        use(first + i, polys[i]);
      }
    }
  }

  template <unsigned eta>
  static PQ_DEVICE Plain sample(const uint32_t* noise, unsigned i) {
    return sample_cbd<eta, typename Ntt::Plain>(noise + i * encoded_words(2 * eta));
  }

  template <unsigned d>
  static PQ_DEVICE Plain decompressed(const uint32_t* words, unsigned i) {
    return map(decode<d, Plain>(words + i * encoded_words(d)),
               [](int32_t y) { return decompress<d>(y); });
  }

  /// The inner product with k polynomials of d bits a coefficient.
  template <unsigned d>
  static PQ_DEVICE Transformed dot(const Product& vector, const uint32_t* row) {
    return vector.dot(
        [&](unsigned j) { return decode<d, Transformed>(row + j * encoded_words(d)); });
  }

  template <class Inspect>
  static PQ_DEVICE Transformed dot_with_key(const Product& vector, const uint32_t* pk,
                                            Inspect inspect) {
    int32_t largest = 0;
    const Transformed product = vector.dot([&](unsigned j) {
      const Transformed t = decode<12, Transformed>(pk + j * encoded_words(12));
      PQ_UNROLL
      for (const int32_t coefficient : t.slots) {
        largest = std::max(largest, coefficient);
      }
      return t;
    });
    inspect(largest);
    return product;
  }

  template <unsigned d, class Poly, class Put>
  static PQ_DEVICE void encode(const Poly& poly, unsigned first_word, Put put) {
    PQ_TARGET::encode<d>(poly, hw::warp_shared<Staging>(Ntt::shared_bytes),
                         [&](unsigned i, uint32_t word) { put(first_word + i, word); });
  }

  /// The range is the polynomial's if the transform reduces fully.
  template <unsigned d, int32_t least, int32_t most, class Put>
  static PQ_DEVICE void encode_compressed(const Plain& poly, unsigned first_word, Put put) {
    encode<d>(map(poly,
                  [](int32_t x) {
                    return Ntt::reduces_fully ? compress_within<d, least, most>(x) : compress<d>(x);
                  }),
              first_word, put);
  }
};

}  // namespace pqbench::PQ_TARGET::mlkem
