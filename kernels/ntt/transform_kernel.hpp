// The NTT alone, from memory to memory, by any method.
#pragma once

#include <algorithm>

#include "kernels/codec/polynomials.hpp"
#include "kernels/ntt/method.hpp"

namespace pqbench::PQ_TARGET::q3329 {

struct PolyArgs {
  size_t polys;
  const uint32_t* input;  ///< 16-bit residues, or signed bytes.
  uint32_t* output;       ///< 16-bit, in [0, q).
};

template <Input input, class Poly>
PQ_DEVICE Poly load_poly(const uint32_t* words, size_t index) {
  if constexpr (input == Input::residues) {
    return decode<16, Poly>(words + index * encoded_words(16));
  } else {
    return decode_small<8, Poly>(words + index * encoded_words(8));
  }
}

/// A warp loads `group` consecutive polynomials, and stores what `work` makes of them.
template <unsigned group, Input input, class From, class Work>
PQ_DEVICE void for_each_group(const PolyArgs& args, Work work) {
  hw::for_each_in_step((args.polys + group - 1) / group, [&](size_t index) {
    // A short last group repeats the last polynomial.
    const size_t first = index * group;
    const auto last = static_cast<unsigned>(std::min<size_t>(args.polys - first, +group)) - 1;
    const uint32_t* in = args.input + first * encoded_words(input == Input::residues ? 16 : 8);
    uint32_t* out = args.output + first * encoded_words(16);
    const auto polys = work(make_polys<group>(
        [&](unsigned i) { return load_poly<input, From>(in, std::min(i, last)); }));
    PQ_UNROLL
    for (unsigned i = 0; i < group; ++i) {
      if (i <= last) {
        store_pairs<16>(polys[i], out + i * encoded_words(16));
      }
    }
  });
}

template <NttMethod Ntt, class Poly, size_t count>
PQ_DEVICE std::array<Poly, count> all_reduced(const std::array<Poly, count>& polys) {
  return map(polys, [](const Poly& poly) { return reduced<Ntt>(poly); });
}

template <NttMethod Ntt, Direction direction, Input input>
struct TransformKernel {
  static constexpr unsigned group = Ntt::group;
  static constexpr KernelTraits traits =
      ntt_traits<Ntt>(256, std::max(+Ntt::max_block, +Ntt::max_transform_block), /*passes=*/4);
  using Args = PolyArgs;

  static PQ_DEVICE void run(const Args& args) {
    using Transform = Transformer<Ntt, direction, input>;
    using From = Transform::From;
    const Transform transform{};
    for_each_group<group, input, From>(args, [&](const std::array<From, group>& polys) {
      return all_reduced<Ntt>(transform(polys));
    });
  }
};

}  // namespace pqbench::PQ_TARGET::q3329
