// The kernels that read bytes of any length and alignment: messages, and a signature's commitment.
// Their sponges take different numbers of steps, or single bytes, so none is sliced.
#pragma once

#include "base/spec.hpp"
#include "schemes/mldsa/gpu/sampling.hpp"

namespace pqbench::PQ_TARGET::mldsa {

struct VariableInput {
  Items bytes{};
  Items extents{};

  [[nodiscard]] PQ_DEVICE Extent extent(size_t index) const {
    return *hw::item<Extent>(extents, index);
  }

  [[nodiscard]] PQ_DEVICE const std::byte* start(size_t index) const {
    return bytes.base + extent(index).offset;
  }
};

struct MessageArgs {
  size_t count = 0;
  Items tr{};
  Items form{};
  VariableInput message{};
  VariableInput context{};
  Items mu{};
  Items status{};  ///< One byte: 1 unless the item `is_signable`.
};

/// tr || M' (FIPS 204, algorithms 2 to 5), where M' is a header, the context, an OID if the message
/// is a digest, and the message.
class FormattedMessage {
  static constexpr unsigned header_end = hash_bytes + 2;
  /// 2.16.840.1.101.3.4.2 in DER, lowest byte first. The hash function's number follows it.
  static constexpr uint64_t oid_start = 0x0365014886600906;
  static constexpr uint32_t oid_middle = 0x0204;
  static constexpr unsigned oid_bytes = 11;

 public:
  /// For an item that is signable.
  PQ_DEVICE FormattedMessage(const MessageArgs& args, size_t index, MessageForm form)
      : tr_(hw::item<keccak::Word>(args.tr, index)),
        context_(args.context.start(index)),
        message_(args.message.start(index)),
        form_(static_cast<uint32_t>(form)),
        context_end_(header_end + args.context.extent(index).bytes),
        message_start_(form == MessageForm::internal ? hash_bytes
                       : form == MessageForm::pure   ? context_end_
                                                     : context_end_ + oid_bytes),
        end_(message_start_ + args.message.extent(index).bytes) {}

  [[nodiscard]] PQ_DEVICE unsigned whole_words() const { return end_ / sizeof(keccak::Word); }

  [[nodiscard]] PQ_DEVICE uint64_t ending() const {
    return keccak::Shake256::ending(gather(whole_words()), end_ % sizeof(keccak::Word));
  }

  [[nodiscard]] PQ_DEVICE keccak::Word word(unsigned i) const {
    const unsigned first = i * sizeof(keccak::Word);
    return first < hash_bytes       ? tr_[i]
           : first < message_start_ ? keccak::as_word(gather(i))
                                    : word_at(message_ + (first - message_start_));
  }

 private:
  /// A word that follows tr, up to the end.
  [[nodiscard]] PQ_DEVICE uint64_t gather(unsigned i) const {
    const unsigned first = i * sizeof(keccak::Word);
    uint64_t word = 0;
    PQ_UNROLL_BY(1)
    for (unsigned place = std::min(first + 8, end_); place-- > first;) {
      word = word << 8 | byte(place);
    }
    return word;
  }

  [[nodiscard]] PQ_DEVICE uint8_t byte(unsigned place) const {
    if (place >= message_start_) {
      return static_cast<uint8_t>(message_[place - message_start_]);
    }
    if (place < header_end) {
      return place == hash_bytes ? std::min(form_, 1U) : context_end_ - header_end;
    }
    if (place < context_end_) {
      return static_cast<uint8_t>(context_[place - header_end]);
    }
    const unsigned i = place - context_end_;
    return i < 8 ? oid_start >> 8 * i : (oid_middle | form_ << 16) >> 8 * (i - 8);
  }

  const keccak::Word* tr_;
  const std::byte* context_;
  const std::byte* message_;
  uint32_t form_;
  unsigned context_end_;
  unsigned message_start_;
  unsigned end_;
};

/// mu = H(tr || M', 64). An item that is not signable is never read, and gets zeros.
template <class Sponge>
struct HashMessage {
  static constexpr KernelTraits traits = Sponge::traits;
  using Args = MessageArgs;

  static Writes writes(const Args& args) { return {args.mu, args.status}; }

  static PQ_DEVICE void run(const Args& args) {
    Sponge::for_each(args.count, 1, [&](Sponge& sponge, unsigned /*stream*/) {
      const size_t index = sponge.index;
      const auto form = *hw::item<MessageForm>(args.form, index);
      const bool is_good =
          is_signable(form, args.message.extent(index).bytes, args.context.extent(index).bytes);
      *hw::item<uint8_t>(args.status, index) = is_good ? 0 : 1;
      if (is_good && form == MessageForm::mu) {
        PQ_UNROLL_BY(1)
        for (unsigned i = 0; i < hash_bytes / sizeof(keccak::Word); ++i) {
          hw::item<keccak::Word>(args.mu, index)[i] =
              word_at(args.message.start(index) + i * sizeof(keccak::Word));
        }
        return;
      }
      if (is_good) {
        const FormattedMessage message(args, index, form);
        sponge.absorb_words(message.whole_words(), message.ending(),
                            [&](unsigned i) { return message.word(i); });
      }
      sponge.write_digest(args.mu, args.mu.from(hash_bytes / 2));
    });
  }
};

struct ChallengeArgs {
  size_t count = 0;
  keccak::Field commitment{};
  keccak::Field stream{};
};

/// The stream that a signature's challenge is drawn from.
template <class Sponge>
struct ExpandChallenge {
  static constexpr KernelTraits traits = Sponge::streaming_traits;
  using Args = ChallengeArgs;

  static Writes writes(const Args& args) { return {args.stream.items}; }

  static PQ_DEVICE void run(const Args& args) {
    Sponge::for_each_streaming(args.count, [&](Sponge& sponge) {
      absorb_commitment(sponge, hw::item<std::byte>(args.commitment.items, sponge.index),
                        args.commitment.bytes);
      sponge.stream(args.stream);
    });
  }
};

/// The last step of verification, a thread to an item.
struct Judge {
  static constexpr KernelTraits traits{.unit = Unit::memory};

  struct Args {
    size_t count;
    Items signature;
    keccak::Field recovered;
    Items message_faults;
    Items signature_faults;
    Items status;
  };

  static Writes writes(const Args& args) { return {args.status}; }

  static PQ_DEVICE void run(const Args& args) {
    for (size_t index = hw::grid_thread(); index < args.count; index += hw::grid_threads()) {
      const auto* given = hw::item<std::byte>(args.signature, index);
      const auto* recovered = hw::item<keccak::Word>(args.recovered.items, index);
      uint32_t faults = *hw::item<uint8_t>(args.message_faults, index) |
                        *hw::item<uint8_t>(args.signature_faults, index);
      PQ_UNROLL_BY(2)
      for (unsigned i = 0; i < args.recovered.bytes / sizeof(keccak::Word); ++i) {
        const auto [low, high] = word_at(given + i * sizeof(keccak::Word)).word;
        faults |= (low ^ recovered[i].word[0]) | (high ^ recovered[i].word[1]);
      }
      *hw::item<uint8_t>(args.status, index) = faults != 0 ? 1 : 0;
    }
  }
};

}  // namespace pqbench::PQ_TARGET::mldsa
