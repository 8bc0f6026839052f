#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "base/errors.hpp"
#include "cli/commands.hpp"
#include "harness/plugins/installation.hpp"
#include "harness/results/build_info.hpp"

namespace pqbench::cli {

Exit hand_over_to_python(const Arguments& arguments) {
  namespace fs = std::filesystem;
  const fs::path packages = lib_folder() / "python";
  if (!fs::exists(packages / "pqbench_plots")) {
    throw DeviceError("the plotting package is not in " + packages.string() +
                      ": copy the build's lib folder along with the executable");
  }
  // Python runs a folder's __main__.py with that folder, not the current one, on its path.
  std::vector<std::string> words{"", packages.string()};
  words.insert(words.end(), arguments.argv.begin() + 1, arguments.argv.end());
  const char* chosen = std::getenv("PQBENCH_PYTHON");
  const auto pythons = chosen != nullptr
                           ? std::vector<std::string_view>{chosen}
                           : std::vector<std::string_view>{build_info.python, "python3"};
  for (const std::string_view python : pythons) {
    words.front() = python;
    std::vector<char*> argv;
    argv.reserve(words.size() + 1);
    for (std::string& word : words) {
      argv.push_back(word.data());
    }
    argv.push_back(nullptr);
    execvp(argv.front(), argv.data());
  }
  throw DeviceError("cannot run " + words.front() +
                    ": plotting needs a Python with pandas and matplotlib, on the PATH or named by "
                    "PQBENCH_PYTHON");
}

}  // namespace pqbench::cli
