// The rejection loop of signing (FIPS 204, algorithm 7), whole in one kernel.
//
// A warp has a *slot* for each sponge that it can run at once: 32, or 1 on the latency path. In a
// round, each slot makes one attempt. The slots' hashing runs side by side, and the whole warp then
// does their arithmetic in turn. A finished item's slot takes the batch's next item. Once none is
// left, spare slots make further attempts for the warp's other items; they are judged in order, so
// the lowest that passes wins.
#pragma once

#include "kernels/hash/sponge_thread.hpp"
#include "schemes/mldsa/gpu/attempt.hpp"

namespace pqbench::PQ_TARGET::mldsa {

/// One warp's unfinished items, in shared memory.
class PendingItems {
  /// So many attempts sign five items in six, and more would mostly be wasted.
  static constexpr unsigned most_attempts_at_once = 8;

 public:
  static constexpr uint32_t none = UINT32_MAX;

  struct Entry {
    uint32_t item;
    uint32_t attempt;  ///< From 0.

    [[nodiscard]] PQ_DEVICE bool is_done() const { return item == none; }
  };
  using Entries = std::array<Entry, warp_size>;

  PQ_DEVICE PendingItems(Entries& entries, unsigned slots) : entries_(entries), slots_(slots) {}

  /// Drops the finished items and draws new ones. Gives the slots that the next round uses.
  PQ_DEVICE unsigned start_round(uint32_t* drawn, size_t count) {
    const unsigned lane = hw::lane();
    hw::sync_warp();
    Entry mine{none, 0};
    if (lane < items_) {
      mine = entries_[lane];
      mine.attempt += (used_ - lane + items_ - 1) / items_;
    }
    // A round with a spare slot has found the batch's end.
    if (mine.is_done() && lane < slots_ && (items_ == 0 || items_ == slots_)) {
      const uint32_t ticket = hw::take_ticket(drawn);
      mine = {ticket < count ? ticket : none, 0};
    }
    const WarpSums sums = sum_lanes(mine.is_done() ? 0 : 1);
    hw::sync_warp();
    if (!mine.is_done()) {
      entries_[sums.of_lower_lanes] = mine;
    }
    hw::sync_warp();
    items_ = hw::uniform(sums.of_all);
    used_ = std::min(slots_, items_ * most_attempts_at_once);
    return used_;
  }

  [[nodiscard]] PQ_DEVICE Entry of_slot(unsigned slot) const {
    const Entry entry = entries_[slot % items_];
    return {entry.item, entry.attempt + slot / items_};
  }

  PQ_DEVICE void finish(unsigned slot) {
    hw::sync_warp();
    if (hw::lane() == 0) {
      entries_[slot % items_].item = none;
    }
    hw::sync_warp();
  }

 private:
  Entries& entries_;
  unsigned slots_;
  unsigned items_ = 0;
  unsigned used_ = 0;
};

template <Params params, NttMethod Ntt, class Sponge>
struct Sign {
  using Shake256 = keccak::Shake256;
  using Word = keccak::Word;
  static constexpr bool is_by_thread = std::is_same_v<Sponge, keccak::ThreadSponge<Shake256>>;
  static constexpr unsigned warp_slots = is_by_thread ? warp_size : 1;
  static constexpr size_t sponge_shared = Sponge::streaming_traits.shared_per_warp;

  struct Shared {
    Attempt<params, Ntt>::Shared arithmetic;
    PendingItems::Entries entries;
  };

  static constexpr KernelTraits traits{.default_block = is_by_thread ? 64 : warp_size,
                                       .max_block = is_by_thread ? 384 : 256,
                                       .shared_per_warp = sponge_shared + sizeof(Shared),
                                       .unit = Ntt::unit};
  using Args = SignArgs;

  static Writes writes(const Args& args) { return {args.signature, args.slots, args.drawn}; }

  static PQ_DEVICE void run(const Args& args) {
    const size_t first = hw::grid_warp() * warp_slots;
    if (first >= args.count) {
      return;
    }
    auto& [arithmetic, entries] = hw::warp_shared<Shared>(sponge_shared);
    PendingItems pending(entries, std::min<size_t>(args.count - first, +warp_slots));
    while (const unsigned used =
               pending.start_round(hw::item<uint32_t>(args.drawn, 0), args.count)) {
      // One loop over all the hashes leaves one copy of the sponge's code.
      PQ_UNROLL_BY(1)
      for (unsigned step = 0; step < params.l + 2; ++step) {
        PQ_UNROLL_BY(1)
        for (unsigned slot = 0; step == params.l && slot < used; ++slot) {
          const uint32_t item = hw::uniform(pending.of_slot(slot).item);
          Attempt<params, Ntt>(args, item, first + slot, arithmetic).commit();
        }
        // Spare lanes repeat the last slot.
        const unsigned mine = std::min(hw::lane(), used - 1);
        hash(describe(args, step, pending.of_slot(mine), first + mine), first + mine, first + used);
      }
      PQ_UNROLL_BY(1)
      for (unsigned slot = 0; slot < used; ++slot) {
        const uint32_t item = hw::uniform(pending.of_slot(slot).item);
        if (item != PendingItems::none &&
            Attempt<params, Ntt>(args, item, first + slot, arithmetic).respond()) {
          pending.finish(slot);
        }
      }
    }
  }

  /// A message of up to 64 bytes from `head` and the rest from `tail`, and where its output goes.
  struct Hash {
    const Word* head;
    const Word* tail;
    unsigned bytes;
    uint64_t ending;
    keccak::Field output;
  };

  /// An attempt's hashes: each mask (algorithm 34), c-tilde, and the challenge's stream.
  static PQ_DEVICE Hash describe(const Args& args, unsigned step, PendingItems::Entry entry,
                                 size_t slot) {
    constexpr Slot offsets(params);
    constexpr size_t mask_bytes = packed_bytes(params.z_bits());
    const Items commitment = args.slots.from(offsets.commitment);
    const Word* w1 = hw::item<Word>(args.slots.from(offsets.w1), slot);
    if (step < params.l) {
      const auto counter = static_cast<uint16_t>(entry.attempt * params.l + step);
      return {hw::item<Word>(args.mask_seed, entry.item),
              w1,
              hash_bytes,
              Shake256::ending(counter, 2),
              {args.slots.from(offsets.masks + step * mask_bytes), mask_bytes}};
    }
    if (step == params.l) {
      return {hw::item<Word>(args.mu, entry.item),
              w1,
              hash_bytes + offsets.commitment - offsets.w1,
              Shake256::ending(),
              {commitment, params.commitment_bytes}};
    }
    return {hw::item<Word>(commitment, slot),
            w1,
            params.commitment_bytes,
            Shake256::ending(),
            {args.slots.from(offsets.challenge), args.challenge_bytes}};
  }

  /// It reads what the warp has written, so not by `hw::load`.
  static PQ_DEVICE void hash(const Hash& hash, size_t slot, [[maybe_unused]] size_t end) {
    constexpr unsigned head_words = hash_bytes / sizeof(Word);
    Sponge sponge{slot};
    if constexpr (is_by_thread) {
      sponge.count = end;
    }
    hw::sync_warp();
    sponge.absorb_words(hash.bytes / sizeof(Word), hash.ending, [&](unsigned i) {
      return *(i < head_words ? hash.head + i : hash.tail + (i - head_words));
    });
    sponge.stream(hash.output);
    hw::sync_warp();
  }
};

}  // namespace pqbench::PQ_TARGET::mldsa
