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

  struct Shared {
    union {
      Attempt<params, Ntt>::Shared arithmetic;
      keccak::ThreadSponge<Shake256>::Blocks blocks;
    };
    PendingItems::Entries entries;
  };

  static constexpr KernelTraits traits{.default_block = is_by_thread ? 64 : warp_size,
                                       .max_block = is_by_thread ? 384 : 256,
                                       .shared_per_warp = sizeof(Shared),
                                       .unit = Ntt::unit};
  using Args = SignArgs;

  static Writes writes(const Args& args) { return {args.signature, args.slots, args.drawn}; }

  static PQ_DEVICE void run(const Args& args) {
    const size_t first = hw::grid_warp() * warp_slots;
    if (first >= args.count) {
      return;
    }
    auto& shared = hw::warp_shared<Shared>();
    PendingItems pending(shared.entries, std::min<size_t>(args.count - first, +warp_slots));
    while (const unsigned used =
               pending.start_round(hw::item<uint32_t>(args.drawn, 0), args.count)) {
      // One loop over all the steps leaves one copy of the sponge's code, and one of the NTTs'.
      PQ_UNROLL_BY(1)
      for (unsigned step = 0; step < params.l + 2; ++step) {
        // Spare lanes repeat the last slot.
        const unsigned mine = std::min(hw::lane(), used - 1);
        hash(describe(args, step, pending.of_slot(mine), first + mine), first + mine, first + used,
             shared);
        if (step != params.l - 1 && step != params.l + 1) {
          continue;
        }
        const Half half = step < params.l ? Half::commit : Half::respond;
        PQ_UNROLL_BY(1)
        for (unsigned slot = 0; slot < used; ++slot) {
          const uint32_t item = hw::uniform(pending.of_slot(slot).item);
          if (item != PendingItems::none &&
              Attempt<params, Ntt>(args, item, first + slot, shared.arithmetic).run(half)) {
            pending.finish(slot);
          }
        }
      }
    }
  }

  struct Hash {
    const Word* message;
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
    if (step < params.l) {
      const auto counter = static_cast<uint16_t>(entry.attempt * params.l + step);
      return {hw::item<Word>(args.mask_seed, entry.item),
              hash_bytes,
              Shake256::ending(counter, 2),
              {args.slots.from(offsets.masks + step * mask_bytes), mask_bytes}};
    }
    if (step == params.l) {
      return {hw::item<Word>(args.slots.from(offsets.mu), slot),
              offsets.commitment - offsets.mu,
              Shake256::ending(),
              {commitment, params.commitment_bytes}};
    }
    return {hw::item<Word>(commitment, slot),
            params.commitment_bytes,
            Shake256::ending(),
            {args.slots.from(offsets.challenge), args.challenge_bytes}};
  }

  /// It reads what the warp has written, so not by `hw::load`.
  static PQ_DEVICE void hash(const Hash& hash, size_t slot, [[maybe_unused]] size_t end,
                             [[maybe_unused]] Shared& shared) {
    const unsigned words = hash.bytes / sizeof(Word);
    const auto word = [&](unsigned i) { return hash.message[i]; };
    hw::sync_warp();
    if constexpr (is_by_thread) {
      Sponge{slot, end}.absorb_and_stream(words, hash.ending, word, hash.output, shared.blocks);
    } else {
      Sponge sponge{slot};
      sponge.absorb_words(words, hash.ending, word);
      sponge.stream(hash.output);
    }
    hw::sync_warp();
  }
};

}  // namespace pqbench::PQ_TARGET::mldsa
