// The names of a signature scheme's buffers, and the forms that a message may take.
#pragma once

#include <cstddef>
#include <cstdint>

#include "schemes/fields.hpp"

namespace pqbench {

namespace field {

inline constexpr const char* sign_coins = "sign_coins";      ///< All zeros: deterministic signing.
inline constexpr const char* message_form = "message_form";  ///< One byte: a MessageForm.
inline constexpr const char* message = "message";
inline constexpr const char* message_extents = "message_extents";
inline constexpr const char* context = "context";
inline constexpr const char* context_extents = "context_extents";
inline constexpr const char* signature = "signature";
/// One byte: 0, or 1 if the item is not `is_signable`. Its signature is then all zeros.
inline constexpr const char* sign_status = "sign_status";
/// One byte: 0 if the signature is accepted, 1 if it is refused.
inline constexpr const char* verify_status = "verify_status";

}  // namespace field

inline constexpr size_t most_message_bytes = size_t{1} << 20;
inline constexpr size_t most_context_bytes = 255;

/// What an item's `message` holds (FIPS 204, sections 5.2 to 6.3).
enum class MessageForm : uint8_t {
  pure = 0,
  // The message's digest by this function. The number is the last byte of the function's OID.
  sha2_256 = 1,
  sha2_384 = 2,
  sha2_512 = 3,
  sha2_224 = 4,
  sha2_512_224 = 5,
  sha2_512_256 = 6,
  sha3_224 = 7,
  sha3_256 = 8,
  sha3_384 = 9,
  sha3_512 = 10,
  shake_128 = 11,
  shake_256 = 12,
  internal = 254,  ///< M', which has its context in it already.
  mu = 255,        ///< The 64 bytes that the key's hash and M' hash to.
};

/// The length that a message of this form must have, or 0 if it may have any.
constexpr size_t fixed_message_bytes(MessageForm form) {
  using enum MessageForm;
  switch (form) {
    case sha2_224:
    case sha2_512_224:
    case sha3_224:
      return 28;
    case sha2_256:
    case sha2_512_256:
    case sha3_256:
    case shake_128:
      return 32;
    case sha2_384:
    case sha3_384:
      return 48;
    case sha2_512:
    case sha3_512:
    case shake_256:
    case mu:
      return 64;
    default:
      return 0;
  }
}

/// Any other item fails alone, in signing and in verifying.
constexpr bool is_signable(MessageForm form, uint64_t message_bytes, uint64_t context_bytes) {
  const bool takes_context = form <= MessageForm::shake_256;
  const size_t fixed = fixed_message_bytes(form);
  return (takes_context || form >= MessageForm::internal) &&
         context_bytes <= (takes_context ? most_context_bytes : 0) &&
         (fixed != 0 ? message_bytes == fixed : message_bytes <= most_message_bytes);
}

}  // namespace pqbench
