// The program's JSON type, declared only: the library's own header is slow to compile.
#pragma once

#include <nlohmann/json_fwd.hpp>

namespace pqbench {

using Json = nlohmann::ordered_json;

}  // namespace pqbench
