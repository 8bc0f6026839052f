// Matching what users type: names ignore case and punctuation, and take globs.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pqbench {

/// Whether `pattern`, which may hold * and ?, names `name`.
bool name_matches(std::string_view pattern, std::string_view name);

/// "unknown scheme 'kyber-786'; did you mean kyber-768?", or with every name if none is near.
std::string unknown_name_message(std::string_view kind, std::string_view typed,
                                 const std::vector<std::string>& known);

}  // namespace pqbench
