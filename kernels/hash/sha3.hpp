// The kernels that hash each item's message, by any mapping of the sponge.
#pragma once

#include "kernels/hash/sponge.hpp"

namespace pqbench::PQ_TARGET::keccak {

struct HashArgs {
  size_t count = 0;
  Items prefix{};  ///< 32 bytes, or absent.
  Items body{};
  size_t body_bytes = 32;  ///< A multiple of 8.
  int trailing_byte = -1;  ///< Goes after the rest, unless it is negative.
  Items digest{};          ///< Takes output bytes 0 to 31.
  Items second_half{};     ///< Takes bytes 32 to 63, or is absent.
};

/// 32 or 64 bytes from prefix || body.
template <Sponge S>
struct Hash {
  static constexpr KernelTraits traits = S::traits;
  using Args = HashArgs;

  static Writes writes(const Args& args) { return {args.digest, args.second_half}; }

  static PQ_DEVICE void run(const Args& args) {
    const Field prefix{args.prefix, args.prefix.base != nullptr ? seed_words * sizeof(Word) : 0};
    S::for_each(args.count, 1, [&](S& sponge, unsigned /*stream*/) {
      sponge.absorb(
          {.body = {prefix, {args.body, args.body_bytes}}, .trailing_byte = args.trailing_byte});
      sponge.write_digest(args.digest, args.second_half);
    });
  }
};

struct XofArgs {
  size_t count = 0;
  int leading_byte = -1;  ///< Goes before the rest, unless it is negative.
  Field first{};
  Field second{};
  Field output{};
};

/// An output of any length from first || second.
template <Sponge S>
struct Xof {
  static constexpr KernelTraits traits = S::streaming_traits;
  using Args = XofArgs;

  static Writes writes(const Args& args) { return {args.output.items}; }

  static PQ_DEVICE void run(const Args& args) {
    S::for_each_streaming(args.count, [&](S& sponge) {
      sponge.absorb({.leading_byte = args.leading_byte, .body = {args.first, args.second}});
      sponge.stream(args.output);
    });
  }
};

}  // namespace pqbench::PQ_TARGET::keccak
