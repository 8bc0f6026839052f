// Loading other people's implementations. include/pqbench/plugin.h is the interface.
#pragma once

#include <string>
#include <vector>

namespace pqbench {

struct LoadedPlugin {
  std::string name;
  std::string version;
  std::string sha256;  ///< Of the library.
};

/// Adds a library's implementations to those that can be selected, so it must come before any
/// selection. `path` may also be the name of a plug-in that comes with pqbench. Throws UsageError,
/// or DeviceError if it crashes, hangs or exits as it loads.
void load_plugin(const std::string& path, double hang_limit_s);

const std::vector<LoadedPlugin>& loaded_plugins();

}  // namespace pqbench
