// A parsed JSON file that can still say on which line a value stands.
#pragma once

#include <nlohmann/json.hpp>

#include "base/json.hpp"
#include "base/text.hpp"

namespace pqbench {

class JsonFile {
 public:
  static constexpr size_t max_nesting = 32;
  static constexpr size_t max_keys = 1000;  ///< In one object, whose keys are searched in turn.

  /// Comments are allowed. A repeated key is not, since one of its values would be lost.
  explicit JsonFile(TextFile source);

  [[nodiscard]] const std::string& name() const { return source_.name; }
  [[nodiscard]] const Json& root() const { return root_; }

  /// `value` is a part of root(), not a copy of one. A member's line is that of its key.
  [[noreturn]] void fail(const Json& value, std::string_view cause) const;

  /// Fails unless `object` has this member, of this type.
  [[nodiscard]] const Json& member(const Json& object, const char* key, Json::value_t type) const;

 private:
  TextFile source_;
  Json root_;
};

}  // namespace pqbench
