// What the specs of KEMs and of signature schemes are made with.
#pragma once

#include "base/spec.hpp"

namespace pqbench {

inline Buffer public_buffer(const char* name, size_t bytes) {
  return {.name = name, .bytes = bytes, .is_secret = false};
}

/// Makes the specs of one scheme's operations that have one role.
struct Operations {
  std::string scheme;
  Role role;
  size_t full_batch;

  Spec operator()(const char* op, std::vector<Buffer> inputs, std::vector<Buffer> outputs) const {
    return {.scheme = scheme,
            .op = op,
            .role = role,
            .inputs = std::move(inputs),
            .outputs = std::move(outputs),
            .full_batch = full_batch};
  }
};

}  // namespace pqbench
