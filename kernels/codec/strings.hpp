// Kernels on byte strings, a warp to an item. Lengths are multiples of 4.
#pragma once

#include "kernels/codec/select.hpp"

namespace pqbench::PQ_TARGET {

/// Implicit rejection, for a ciphertext that an earlier stage has made again.
struct CompareAndSelect {
  static constexpr KernelTraits traits{.default_block = 256, .unit = Unit::memory};

  struct Args {
    size_t count;
    Items received;
    Items expected;
    size_t bytes;
    Items key;
    Items rejection;
    size_t key_bytes;  ///< At most 128.
  };

  static Writes writes(const Args& args) { return {args.key}; }

  static PQ_DEVICE void run(const Args& args) {
    hw::for_each_by_warp(args.count, [&](size_t index) {
      const auto* received = hw::item<uint32_t>(args.received, index);
      const auto* expected = hw::item<uint32_t>(args.expected, index);
      uint32_t difference = 0;
      for (unsigned i = hw::lane(); i < args.bytes / 4; i += warp_size) {
        difference |= hw::load(received + i) ^ hw::load(expected + i);
      }
      reject_if_different(difference, hw::item<uint32_t>(args.key, index),
                          hw::item<uint32_t>(args.rejection, index), args.key_bytes / 4);
    });
  }
};

struct CopyField {
  static constexpr KernelTraits traits{.default_block = 256, .unit = Unit::memory};

  struct Args {
    size_t count;
    Items from;  ///< Absent: zeros.
    Items to;
    size_t bytes;
  };

  static Writes writes(const Args& args) { return {args.to}; }

  static PQ_DEVICE void run(const Args& args) {
    hw::for_each_by_warp(args.count, [&](size_t index) {
      const auto* from = hw::item<uint32_t>(args.from, index);
      auto* to = hw::item<uint32_t>(args.to, index);
      for (unsigned i = hw::lane(); i < args.bytes / 4; i += warp_size) {
        to[i] = from != nullptr ? hw::load(from + i) : 0;
      }
    });
  }
};

}  // namespace pqbench::PQ_TARGET
