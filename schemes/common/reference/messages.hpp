// What is signed, and the messages of a pool.
#pragma once

#include "base/bytes.hpp"
#include "schemes/signature_fields.hpp"

namespace pqbench {

struct Message {
  MessageForm form;
  ByteView text;
  ByteView context;

  /// A view of the record's `message_form`, `message` and `context`.
  static Message of(const Record& record);

  [[nodiscard]] bool is_signable() const {
    return pqbench::is_signable(form, text.size(), context.size());
  }
};

/// All of an item's message and coins but their bytes.
struct MessageShape {
  MessageForm form = MessageForm::pure;
  size_t bytes = 0;
  size_t context_bytes = 0;
  bool is_deterministic = false;
};

/// For item `index` of a pool that mixes lengths, forms and contexts. A few are not signable.
MessageShape mixed_shape(uint64_t seed, size_t index);

}  // namespace pqbench
