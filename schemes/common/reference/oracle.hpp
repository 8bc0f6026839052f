// What the right answer to an operation is, and what it must cost. An oracle knows no GPU.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.hpp"

namespace pqbench {

/// What NIST's known-answer procedure needs to know of a scheme.
struct KatProcedure {
  std::string revision;                ///< Which version of the scheme this is, for messages.
  std::vector<size_t> keygen_draws;    ///< The size of each call to randombytes, in order.
  std::vector<size_t> encaps_draws{};  ///< Of a KEM.
  std::vector<size_t> sign_draws{};    ///< Of a signature scheme.
  /// Adds the inner values that follow from a record's fields, for the other operations to replay.
  std::function<void(Record&)> add_inner_values = [](Record& /*record*/) {};
};

/// The least work that one item takes.
struct Cost {
  std::optional<unsigned> keccak_permutations{};
  std::optional<unsigned> multiply_adds{};
  /// AES or SHA-2 takes much of its time, and no peak is measured for those.
  bool has_uncounted_work = false;
  /// Where an item takes several attempts, their mean. The counts above are then means too.
  std::optional<double> mean_attempts{};
};

inline constexpr size_t usual_message_bytes = 32;

/// One item's buffers, in the spec's order. A variable input is the item's own bytes, and its
/// extents are empty.
using Inputs = std::span<const ByteView>;
using Outputs = std::span<const ByteSpan>;
using Compute = std::function<void(Inputs, Outputs)>;

/// How many items the host has time for.
struct Effort {
  size_t cpu_batch = 0;  ///< Takes a core some milliseconds.
  size_t pool = 1021;    ///< A prime, so that no stride of a kernel meets the same input twice.
  /// The batch of `verify` and of the emulator. It is odd, so that it fills no tile, and long
  /// enough for the pool's special inputs.
  size_t checking_batch = 67;
  size_t emulated_answers = 100;  ///< How many known answers the emulator replays.
};

struct Oracle {
  /// The inputs of item `index`, from the seed alone. Shared buffers do not depend on the index. A
  /// variable input has the item's own bytes, and no record has extents.
  std::function<Record(uint64_t seed, size_t index)> make_input{};
  Compute reference{};
  Compute definition{};  ///< A slower, plainer source of expected outputs, where there is one.
  std::optional<KatProcedure> kat{};  ///< Set if the operation can replay known answers.
  Cost cost{};
  Effort effort{};
  bool is_counted = false;            ///< Rows count its kernels' modular operations.
  std::optional<std::string> note{};  ///< What a reader of its rates must know. `list` shows it.
  /// Set if the operation takes messages: the oracle whose inputs and cost are for pure messages of
  /// that length, with no context. With no length, the inputs mix all lengths, forms and contexts,
  /// some of them bad, and there is no cost. This oracle's own messages have `usual_message_bytes`.
  std::function<Oracle(std::optional<size_t> message_bytes)> for_messages{};
};

}  // namespace pqbench
