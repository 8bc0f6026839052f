#include <unistd.h>

#include <filesystem>

#include "cli/commands.hpp"
#include "harness/build_info.hpp"
#include "kernels/hw/errors.hpp"

namespace pqbench::cli {

Exit hand_over_to_python(const Arguments& arguments) {
  namespace fs = std::filesystem;
  const fs::path packages = fs::read_symlink("/proc/self/exe").parent_path() / "lib" / "python";
  if (!fs::exists(packages / "pqbench_plots")) {
    throw DeviceError("the plotting package is not in " + packages.string() +
                      ": copy the build's lib folder along with the executable");
  }
  // Python runs a folder's __main__.py with that folder, not the current one, on its path.
  std::vector<std::string> words{"", packages.string()};
  words.insert(words.end(), arguments.argv.begin() + 1, arguments.argv.end());
  for (const std::string_view python : {build_info.python, std::string_view("python3")}) {
    words.front() = python;
    std::vector<char*> argv;
    argv.reserve(words.size() + 1);
    for (std::string& word : words) {
      argv.push_back(word.data());
    }
    argv.push_back(nullptr);
    execvp(argv.front(), argv.data());
  }
  throw DeviceError("plotting needs python3 on the PATH, with pandas and matplotlib");
}

}  // namespace pqbench::cli
