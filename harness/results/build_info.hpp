// Facts that CMake writes into the executable.
#pragma once

#include <string_view>

namespace pqbench {

struct BuildInfo {
  std::string_view version;
  std::string_view commit;  ///< Empty outside a Git checkout.
  bool dirty;
  std::string_view source_digest;  ///< Tells builds apart where the commit cannot.
  std::string_view compiler;
  std::string_view cuda_compiler;
  std::string_view architectures;
  bool has_emulator;
  std::string_view python;  ///< The interpreter found at build time, or empty.
};

extern const BuildInfo build_info;

}  // namespace pqbench
