// The one way that a kernel acts on a secret verdict: by a mask, and never by a branch or an
// address.
#pragma once

#include "kernels/hw/hw.hpp"

namespace pqbench::PQ_TARGET {

/// Whether a ciphertext is rejected.
class Verdict {
 public:
  /// Rejected if any lane's `faults` is not zero. For the whole warp to call.
  static PQ_DEVICE Verdict of_warp(uint32_t faults) {
    return Verdict(static_cast<uint32_t>(hw::any(faults != 0)));
  }

  /// From what `bit` gave.
  PQ_DEVICE explicit Verdict(uint32_t is_rejected) : mask_(hw::value_barrier(0U - is_rejected)) {}

  [[nodiscard]] PQ_DEVICE uint8_t bit() const { return static_cast<uint8_t>(0U - mask_); }

  [[nodiscard]] PQ_DEVICE uint32_t select(uint32_t if_accepted, uint32_t if_rejected) const {
    return (if_accepted & ~mask_) | (if_rejected & mask_);
  }

 private:
  uint32_t mask_;
};

/// Implicit rejection, by one warp: replaces `key` with `rejection` if any lane found a difference.
PQ_DEVICE void reject_if_different(uint32_t difference, uint32_t* key, const uint32_t* rejection,
                                   unsigned words) {
  const Verdict verdict = Verdict::of_warp(difference);
  if (const unsigned lane = hw::lane(); lane < words) {
    key[lane] = verdict.select(key[lane], rejection[lane]);
  }
}

}  // namespace pqbench::PQ_TARGET
