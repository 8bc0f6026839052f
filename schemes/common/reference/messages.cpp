#include "schemes/common/reference/messages.hpp"

#include <array>

#include "schemes/common/reference/symmetric.hpp"

namespace pqbench {
namespace {

using enum MessageForm;

constexpr auto unknown_form = static_cast<MessageForm>(static_cast<int>(shake_256) + 1);
constexpr auto last_unknown_form = static_cast<MessageForm>(static_cast<int>(internal) - 1);

/// The most telling come first, since a short batch has only those. SHAKE-256 takes 136 bytes a
/// block, and the key's hash has 64 of the first. So an M' of 72 bytes fills it, which is a pure
/// message and context of 70 together, or a digest and context of 59.
constexpr auto chosen_shapes = std::to_array<MessageShape>({
    {pure, 33, 7},
    {pure, 0, 0, true},
    {pure, 1, most_context_bytes},
    {pure, 32, most_context_bytes + 1},  // Not signable.
    {pure, 69, 0},
    {pure, 70, 0, true},
    {pure, 71, 0},
    {sha2_256, 32, 27},
    {mu, 64, 0},
    {internal, 72, 0},
    {sha2_512, 63, 0},  // Not signable.
    {pure, size_t{64} << 10, 3},
    {shake_256, 64, most_context_bytes, true},
    {unknown_form, 32, 0},  // Not signable.
    {internal, 0, 0, true},
    {pure, 3001, 70},
    {sha3_224, 28, 64},     // The OID lies across two blocks.
    {internal, 40, 1},      // Not signable.
    {pure, 135, 71, true},  // Two full blocks.

    {mu, 65, 0},  // Not signable.
    {mu, 64, 0, true},
    {internal, 71, 0},
    {internal, 73, 0},
    {pure, 0, 70},
    {sha2_384, 48, 10},
    {sha2_512, 64, 0},
    {sha2_224, 28, 32},
    {sha2_512_224, 28, 1},
    {sha2_512_256, 32, 0},
    {sha3_256, 32, 69},
    {sha3_384, 48, 128},
    {sha3_512, 64, 131},
    {shake_128, 32, 254},
    {last_unknown_form, 32, 0},              // Not signable.
    {sha3_256, 32, most_context_bytes + 1},  // Not signable.
    {mu, 64, 1},                             // Not signable.
    {shake_128, 0, 0},                       // Not signable.
    {internal, 8192, 0},
});

}  // namespace

Message Message::of(const Record& record) {
  return {static_cast<MessageForm>(record.at(field::message_form).at(0)), record.at(field::message),
          record.at(field::context)};
}

MessageShape mixed_shape(uint64_t seed, size_t index) {
  if (index < chosen_shapes.size()) {
    return chosen_shapes[index];
  }
  const Bytes random = seeded_bytes(seed, "message shape", index, 5);
  // Half are pure, and the rest take each other form alike.
  constexpr int hashes = static_cast<int>(shake_256);
  const int pick = random[0] % (2 * (hashes + 2));
  const MessageForm form = pick <= hashes       ? static_cast<MessageForm>(pick)
                           : pick == hashes + 1 ? internal
                           : pick == hashes + 2 ? mu
                                                : pure;
  const size_t fixed = fixed_message_bytes(form);
  const size_t any_length = (random[1] + 256 * random[2]) % (random[3] % 8 == 0 ? 4096 : 300);
  return {.form = form,
          .bytes = fixed != 0 ? fixed : any_length,
          .context_bytes = form <= shake_256 ? index % (most_context_bytes + 1) : 0,
          .is_deterministic = random[4] % 4 == 0};
}

}  // namespace pqbench
