// Saying what is wrong with an output, so that a kernel's author can debug it.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "base/bytes.hpp"

namespace pqbench {

/// "ss is wrong at byte 4: expected 3f a2 ..., got 00 a2 ...". Empty if the two are the same.
std::optional<std::string> describe_difference(const std::string& name, ByteView expected,
                                               ByteView actual);

/// How much of one output buffer is wrong.
struct WrongBytes {
  size_t items = 0;
  size_t bytes = 0;
  size_t unwritten = 0;  ///< Those of them that still hold the poison.

  /// `poison` gives the byte that an offset in the item had before the run.
  void add(ByteView expected, ByteView actual, const std::function<uint8_t(size_t)>& poison);

  /// "3 of 67 items and 96 bytes differ, all left unwritten".
  [[nodiscard]] std::string describe(size_t batch) const;
};

struct WrongItem {
  size_t index = 0;
  Record inputs{};
  Record expected{};
  Record actual{};
};

/// Where one configuration's first wrong item goes, for `--dump`.
class Dump {
 public:
  /// With no folder it writes nothing.
  Dump(std::optional<std::filesystem::path> folder, std::string configuration);

  /// Writes the item into a new folder, unless one was written before. Gives a clause that says
  /// where it went or why it could not, to follow the reason.
  std::string write(const std::function<WrongItem()>& item);

 private:
  std::optional<std::filesystem::path> folder_;
  std::string configuration_;
};

}  // namespace pqbench
