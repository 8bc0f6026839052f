// The reference, for test plug-ins that need a real KEM.
#pragma once

#include <pqbench/plugin.h>

#include <algorithm>
#include <string_view>

#include "schemes/mlkem/reference/kem.hpp"

namespace pqbench::test {

inline const mlkem::Params& mlkem_768() {
  return *std::ranges::find(mlkem::parameter_sets, std::string_view("ml-kem-768"),
                            &mlkem::Params::name);
}

inline ByteSpan bytes_of(const pqbench_buffer& item) { return {item.data, item.bytes}; }

}  // namespace pqbench::test
