// The NTT alone, from memory to memory, by any method.
#pragma once

#include <algorithm>

#include "kernels/kyber/codec.hpp"

namespace pqbench::PQ_TARGET::kyber {

struct TransformArgs {
  size_t polys;
  const uint32_t* input;  ///< 16-bit residues, or signed bytes.
  uint32_t* output;       ///< 16-bit, in [0, q).
};

/// A warp takes `group` consecutive polynomials at a time, to keep enough loads in flight.
template <class Ntt, Direction direction, Input input>
struct TransformKernel {
  static constexpr unsigned group = 2;
  static constexpr KernelTraits traits{.default_block = 256,
                                       .block_multiple = Ntt::block_multiple,
                                       .min_architecture = Ntt::min_architecture,
                                       .shared_per_warp = sizeof(typename Ntt::Shared),
                                       .passes = 4};
  using Args = TransformArgs;

  static constexpr size_t groups(size_t polys) { return (polys + group - 1) / group; }

  static PQ_DEVICE Poly load(const uint32_t* words, size_t index) {
    using Layout = InputLayout<Ntt, direction>;
    if constexpr (input == Input::residues) {
      return decode<16, Layout>(words + index * encoded_words(16));
    } else {
      return map(decode<8, Layout>(words + index * encoded_words(8)),
                 [](int32_t byte) { return static_cast<int8_t>(byte); });
    }
  }

  static PQ_DEVICE void run(const Args& args) {
    const typename Ntt::template Transform<direction, input> transform(
        hw::warp_shared<typename Ntt::Shared>());
    hw::for_each_by_warp(groups(args.polys), [&](size_t index) {
      // A short last group repeats the last polynomial.
      const auto poly = [&](unsigned i) { return std::min(index * group + i, args.polys - 1); };
      auto polys = make_polys<group>([&](unsigned i) { return load(args.input, poly(i)); });
      transform(polys);
      PQ_UNROLL
      for (unsigned i = 0; i < group; ++i) {
        store_pairs<16, OutputLayout<Ntt, direction>>(reduced<Ntt>(polys[i]),
                                                      args.output + poly(i) * encoded_words(16));
      }
    });
  }
};

}  // namespace pqbench::PQ_TARGET::kyber
