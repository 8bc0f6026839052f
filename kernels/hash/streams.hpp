// Several streams of output from each item's seed, by any mapping of the sponge.
#pragma once

#include "kernels/hash/sponge.hpp"

namespace pqbench::PQ_TARGET::keccak {

/// Stream i * columns + j hashes the seed, and then first_nonce + j + 256 * i as two bytes.
struct Streams {
  Field seed{};
  unsigned rows = 1;
  unsigned columns = 1;
  unsigned first_nonce = 0;
  Items output{};      ///< An item's streams, end to end.
  unsigned bytes = 0;  ///< Of each, a multiple of 8.

  [[nodiscard]] PQ_DEVICE Message message(unsigned stream) const {
    const unsigned nonce = first_nonce + stream % columns + 256 * (stream / columns);
    return {.body = {seed}, .trailing_byte = static_cast<int>(nonce), .has_two_trailing = true};
  }

  [[nodiscard]] PQ_DEVICE std::byte* of(size_t item, unsigned stream) const {
    return hw::item<std::byte>(output, item) + stream * bytes;
  }
};

struct ExpandArgs {
  size_t count;
  Streams streams;
};

template <Sponge S>
struct Expand {
  static constexpr KernelTraits traits = S::streaming_traits;
  using Args = ExpandArgs;

  static Writes writes(const Args& args) { return {args.streams.output}; }

  static PQ_DEVICE void run(const Args& args) {
    const Streams& streams = args.streams;
    S::for_each_streaming(
        args.count, streams.rows * streams.columns, [&](S& sponge, unsigned stream) {
          sponge.absorb(streams.message(stream));
          sponge.stream({streams.output.from(stream * streams.bytes), streams.bytes});
        });
  }
};

}  // namespace pqbench::PQ_TARGET::keccak
