// Where the executable's companions are: its libraries, plug-ins and plotting package.
#pragma once

#include <filesystem>

namespace pqbench {

/// A build, an installation and a wheel all keep this folder beside the executable itself.
inline std::filesystem::path lib_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / "lib";
}

}  // namespace pqbench
