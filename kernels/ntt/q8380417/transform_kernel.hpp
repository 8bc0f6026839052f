// The NTT modulo 8380417 alone, from memory to memory, by any method. A warp takes two polynomials
// at a time, to keep loads in flight.
#pragma once

#include <algorithm>

#include "kernels/codec/wide_fields.hpp"
#include "kernels/ntt/q8380417/method.hpp"

namespace pqbench::PQ_TARGET::q8380417 {

template <NttMethod Ntt, Direction direction>
struct TransformKernel {
  static constexpr unsigned group = 2;
  static constexpr KernelTraits traits{.default_block = 128,
                                       .max_block = 512,
                                       .shared_per_warp = sizeof(ntt::Exchange),
                                       .passes = 8,
                                       .unit = Ntt::unit};

  /// Both have 32-bit coefficients in [0, q).
  struct Args {
    size_t count;
    Items input;
    Items output;
  };

  static PQ_DEVICE void run(const Args& args) {
    using Transform = Transformer<Ntt, direction>;
    const Transform transform(hw::warp_shared<ntt::Exchange>());
    hw::for_each_by_warp((args.count + group - 1) / group, [&](size_t index) {
      // A short last group repeats the last polynomial.
      const auto place = [&](unsigned i) { return std::min(index * group + i, args.count - 1); };
      const auto polys = make_polys<group>([&](unsigned i) {
        return load_words<typename Transform::From>(hw::item<std::byte>(args.input, place(i)));
      });
      PQ_UNROLL
      for (unsigned i = 0; i < group; ++i) {
        store_words(map(transform(polys[i]), [](int32_t x) { return canonical(x); }),
                    hw::item<std::byte>(args.output, place(i)));
      }
    });
  }
};

}  // namespace pqbench::PQ_TARGET::q8380417
