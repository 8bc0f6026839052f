// Kernels on byte strings, a warp to an item. Lengths are multiples of 4.
#pragma once

#include "kernels/hw/hw.hpp"

namespace pqbench::PQ_TARGET {

/// Implicit rejection: replaces `key` with `rejection` unless two strings agree. The verdict is
/// secret, and only makes a mask.
PQ_DEVICE void reject_if_different(uint32_t difference, uint32_t* key, const uint32_t* rejection,
                                   unsigned words) {
  const uint32_t rejected = 0U - static_cast<uint32_t>(hw::any(difference != 0));
  if (const unsigned lane = hw::lane(); lane < words) {
    key[lane] = (key[lane] & ~rejected) | (rejection[lane] & rejected);
  }
}

struct CompareAndSelect {
  static constexpr KernelTraits traits{.default_block = 256};

  struct Args {
    size_t count;
    Items received;
    Items expected;
    size_t bytes;
    Items key;
    Items rejection;
    size_t key_bytes;  ///< At most 128.
  };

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
  static constexpr KernelTraits traits{.default_block = 256};

  struct Args {
    size_t count;
    Items from;  ///< Absent: zeros.
    Items to;
    size_t bytes;
  };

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
