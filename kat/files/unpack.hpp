// Reading a vector file's text, whether or not it is packed with gzip.
#pragma once

#include <optional>

#include "base/text.hpp"

namespace pqbench {

struct Unpacked {
  TextFile file;  ///< Of a binary file, the text before its first zero byte.
  /// Set for a binary file: why it cannot be read. That is no fault in a folder's other files.
  std::optional<std::string> refusal{};
};

/// Throws UsageError if it cannot be read, or if its unpacked text is over the limit.
Unpacked unpack(const std::filesystem::path& path);

}  // namespace pqbench
