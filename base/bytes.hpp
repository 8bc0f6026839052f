// Byte strings, and named sets of them.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace pqbench {

using Bytes = std::vector<uint8_t>;
using ByteView = std::span<const uint8_t>;
using ByteSpan = std::span<uint8_t>;

/// The values of one item, by buffer name.
using Record = std::map<std::string, Bytes>;

}  // namespace pqbench
